// Who wants nothing that the business starts. A row has a keyed hash of one of the user's names, and so outlives erasure.
import { createHmac } from 'node:crypto';
import type { UserIds } from '@recado/contracts';
import { type Sql, sql, type Table } from '@recado/platform';
import { DAY_MS } from '@recado/text';
import { formsOf, identityIn, nameOf } from './ids.ts';
import { listIdentities } from './store.ts';

/** A row that says "in" is kept only so that an older "out", which its channel delivers late, does not undo it. */
export const optOutsTable: Table = {
  name: 'ingest_opt_outs',
  belongsTo: 'nobody',
  prune: { age: 'changed_at', afterMs: 30 * DAY_MS, where: sql`not is_out` },
};

async function keysOf(db: Sql, user: UserIds): Promise<string[]> {
  const [identities, { secret }] = await Promise.all([
    listIdentities(db, user),
    db.one<{ secret: string }>(sql`select secret from ingest_secrets where name = 'opt-outs'`),
  ]);
  // An id that spells an identity counts only as that identity, which may have become another's.
  const own = identityIn(user.user);
  const names = (identities.length === 0 && own ? [own] : identities).map((identity) =>
    nameOf(formsOf(identity)[0]),
  );
  if (!own) names.push(user.user);
  return [...new Set(names)]
    .map((name) =>
      createHmac('sha256', secret)
        .update(JSON.stringify([user.app, name]))
        .digest('hex'),
    )
    .sort();
}

export async function isOptedOut(db: Sql, user: UserIds): Promise<boolean> {
  return (
    (await db.first(
      sql`select 1 from ingest_opt_outs where key = any(${await keysOf(db, user)}) and is_out`,
    )) !== undefined
  );
}

/** Of two changes, the one with the later time stands. */
export async function setOptOut(
  db: Sql,
  user: UserIds,
  isOut: boolean,
  changedAt: number = Date.now(),
): Promise<void> {
  const rows = (await keysOf(db, user)).map((key) => ({ key, isOut, changedAt }));
  await db.insert('ingest_opt_outs', rows, {
    key: 'key',
    set: sql`is_out = excluded.is_out, changed_at = excluded.changed_at where ingest_opt_outs.changed_at <= excluded.changed_at`,
  });
}

/** Call before an erasure, which leaves nothing to say that the identities added since the opt-out are the same person's. */
export async function spreadOptOut(db: Sql, user: UserIds): Promise<void> {
  if (await isOptedOut(db, user)) await setOptOut(db, user, true);
}
