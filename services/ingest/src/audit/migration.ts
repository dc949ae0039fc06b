import { columnTypes, createTable, type Sql } from '@recado/platform';

export async function createAuditTables(db: Sql): Promise<void> {
  const { key, id, text, serial } = columnTypes(db);
  await createTable(
    db,
    'ingest_audit',
    `seq ${serial} primary key,
    key uuid not null unique,
    recorded_at bigint not null,
    actor ${text} not null,
    staff_id ${id},
    action ${text} not null,
    app ${id},
    subject ${key}, -- a hash of the app and the user
    target ${text}`,
    { by_app: 'app, seq', by_subject: 'subject, seq', by_staff: 'staff_id, seq', by_time: 'recorded_at' },
  );
  await createTable(
    db,
    'ingest_audit_names',
    `key uuid primary key, -- the entry's
    owner ${key} not null,
    app ${id} not null,
    user_id ${id} not null,
    session_id ${id},
    recorded_at bigint not null`,
    { by_owner: 'owner', by_age: 'app, recorded_at', by_time: 'recorded_at' },
  );
  await createTable(
    db,
    'ingest_audit_aliases',
    `key ${key} primary key,
    alias ${key} not null, -- the hash of another id of a user who was erased
    subject ${key} not null,
    recorded_at bigint not null`,
    { by_alias: 'alias', by_time: 'recorded_at' },
  );
}
