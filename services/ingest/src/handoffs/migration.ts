import { columnTypes, createTable, type Sql, sql } from '@recado/platform';

export async function createHandoffs(db: Sql): Promise<void> {
  const { key, id, text } = columnTypes(db);
  await createTable(
    db,
    'ingest_handoffs',
    `session ${key} primary key,
    owner ${key} not null,
    app ${id} not null,
    seq bigint not null, -- of the input that last changed it
    changed_at bigint not null,
    user_id ${id}, -- this and all below are null once it has ended
    session_id ${id},
    since bigint,
    reason ${text},
    waiting_since bigint,
    quiet_since bigint, -- also null once the clock has asked for the hand-back
    assignee ${text}`,
    { by_owner: 'owner' },
  );
  await db.run(
    sql`create index ingest_handoffs_open on ingest_handoffs (app, waiting_since) where since is not null`,
  );
}
