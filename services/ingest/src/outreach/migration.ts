import { columnTypes, createTable, type Sql, sql } from '@recado/platform';

export async function createOutreachTables(db: Sql): Promise<void> {
  const { key, id, text } = columnTypes(db);
  await createTable(
    db,
    'ingest_outreaches',
    `key ${key} primary key,
    app ${id} not null,
    id ${id} not null,
    channel ${id} not null,
    lane ${key} not null, -- of its app and channel
    template ${text}, -- JSON, as is the text
    text ${text} not null,
    body_hash ${key} not null,
    created_at bigint not null,
    due_at bigint not null,
    expires_at bigint not null,
    next_at bigint, -- null once no recipient is left to start
    waits_for ${text},
    is_stopped boolean not null default false`,
    { by_app: 'app, created_at' },
  );
  await createTable(
    db,
    'ingest_recipients',
    `key ${key} primary key,
    outreach ${key} not null,
    lane ${key} not null,
    place int not null,
    owner ${key}, -- this, the recipient and used_at are null once the user is erased, or the row has expired
    app ${id} not null,
    recipient ${text}, -- JSON, as it was given
    status ${key} not null,
    detail ${text},
    has_replied boolean not null default false,
    started_at bigint,
    used_at bigint`,
    { by_owner: 'owner', by_place: 'outreach, place', by_use: 'app, used_at' },
  );
  for (const index of [
    'ingest_outreaches_due on ingest_outreaches (next_at) where next_at is not null',
    `ingest_recipients_unstarted on ingest_recipients (outreach, place) where status = 'pending' and started_at is null`,
    `ingest_recipients_under_way on ingest_recipients (lane, started_at) where status = 'pending' and started_at is not null`,
    'ingest_recipients_started on ingest_recipients (lane, started_at) where started_at is not null',
  ])
    await db.run(sql.raw(`create index ${index}`));
}
