// Tokens are not stored, so ending a user's tokens stores the time. A token that was made before it is refused.
import { type UserIds, userKey } from '@recado/contracts';
import { columnTypes, createTable, type ServiceContext, type Sql, sql, type Table } from '@recado/platform';

/** A row never expires, since a visitor's secret does not. An erasure ends the same tokens by itself. */
export const revocationsTable: Table = {
  name: 'ingest_revocations',
  belongsTo: 'user',
  app: 'app',
  expiry: 'never',
  export: 'derived',
};

export async function createRevocations(db: Sql): Promise<void> {
  const { key, id } = columnTypes(db);
  const columns = `owner ${key} primary key, app ${id} not null, revoked_at bigint not null`;
  await createTable(db, 'ingest_revocations', columns, { by_app: 'app' });
}

export async function revokeTokens({ store, bus }: ServiceContext, user: UserIds): Promise<void> {
  const owner = userKey(user);
  await store.writeAsCurrent(owner, (tx) =>
    tx.insert('ingest_revocations', [{ owner, app: user.app, revokedAt: Date.now() }], {
      key: 'owner',
      set: sql`revoked_at = greatest(excluded.revoked_at, ingest_revocations.revoked_at + 1)`,
    }),
  );
  bus.notify('access', 'all', {});
}

/** When each of these users last had their tokens ended. One who never had is missing. */
export async function findRevocations(db: Sql, owners: string[]): Promise<Map<string, number>> {
  const rows = await db.all<{ owner: string; revokedAt: number }>(
    sql`select owner, revoked_at from ingest_revocations where owner = any(${owners})`,
  );
  return new Map(rows.map(({ owner, revokedAt }) => [owner, revokedAt]));
}
