import {
  type Chore,
  columnTypes,
  createTable,
  type Retention,
  retentionChore,
  type ServiceContext,
  type Sql,
  sql,
} from '@recado/platform';

export async function createChannelTables(db: Sql): Promise<void> {
  const { key, id, text } = columnTypes(db);
  await createTable(
    db,
    'ingest_deliveries',
    `id ${key} primary key, -- of a reply that is partly sent
    owner ${key} not null,
    steps_done int not null`,
    { by_owner: 'owner' },
  );
  await createTable(
    db,
    'ingest_conversations',
    `key ${key} primary key,
    owner ${key} not null,
    app ${id} not null,
    custody ${text} not null, -- JSON: whether the bot or a person has it
    used_at bigint not null`,
    { by_owner: 'owner', by_use: 'app, used_at' },
  );
}

export async function eraseFromChannels(tx: Sql, owner: string): Promise<void> {
  await tx.run(sql`delete from ingest_deliveries where owner = ${owner}`);
  await tx.run(sql`delete from ingest_conversations where owner = ${owner}`);
}

export function expireConversations(context: ServiceContext, retention: Retention): Chore {
  return retentionChore<{ key: string; usedAt: number }>(
    context,
    retention,
    (app, before) =>
      sql`select key, used_at from ingest_conversations where app = ${app} and used_at < ${before} limit 100`,
    ({ key, usedAt }) =>
      context.db.run(sql`delete from ingest_conversations where key = ${key} and used_at = ${usedAt}`),
  );
}
