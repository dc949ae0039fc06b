import { columnTypes, createTable, type Sql } from '@recado/platform';

export async function createStaffTables(db: Sql): Promise<void> {
  const { id, text } = columnTypes(db);
  await createTable(
    db,
    'ingest_staff',
    `id ${id} primary key,
    name ${text} not null,
    role ${text} not null,
    apps ${text} not null, -- JSON
    email ${text} unique, -- in lower case
    token_hash ${text} not null unique`,
  );
  await createTable(
    db,
    'ingest_sign_ins',
    `key ${text} primary key, -- the hash of the cookie
    token_hash ${text} not null,
    started_at bigint not null`,
  );
  await createTable(db, 'ingest_sign_outs', `key ${text} primary key, ended_at bigint not null`);
}
