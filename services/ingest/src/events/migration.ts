import { addColumns, columnTypes, createTable, type Sql } from '@recado/platform';

export async function createEventTables(db: Sql): Promise<void> {
  const { key, id, text, serial } = columnTypes(db);
  await createTable(
    db,
    'ingest_events',
    `key ${key} primary key, -- the event's id
    app ${id} not null,
    owner ${key},
    session ${key},
    type ${key} not null,
    data ${text} not null, -- JSON
    outcome_of ${key}, -- the key of a message whose outcome completes the data
    occurred_at bigint not null,
    recorded_at bigint not null,
    arrival ${serial},
    place bigint -- in the app's feed; null until a reader has numbered it
    `,
    {
      by_place: 'app, place, arrival',
      by_owner: 'owner',
      by_session: 'session',
      by_age: 'app, recorded_at',
      by_time: 'recorded_at',
    },
  );
  await createTable(db, 'ingest_feeds', `app ${id} primary key, block_start bigint not null`);
  await addColumns(db, 'ingest_handoffs', { deleted_seq: 'bigint' });
}
