import { addColumns, columnTypes, createTable, type Sql } from '@recado/platform';

export async function createAppTables(db: Sql): Promise<void> {
  const { key, id, text } = columnTypes(db);
  await createTable(
    db,
    'ingest_apps',
    `name ${id} primary key,
    revision bigint not null,
    last_version int not null,
    live int, -- null once the app is deleted
    trial int,
    share double precision,
    keys ${text} not null, -- JSON
    knowledge_hash ${key}, -- of the template's documents that were last loaded
    created_at bigint not null,
    deleted_at bigint, -- of the last app of this name that was deleted
    is_deleting boolean not null`,
    { by_revision: 'revision' },
  );
  await createTable(
    db,
    'ingest_app_versions',
    `app ${id} not null,
    version int not null,
    template ${id} not null,
    settings ${text} not null, -- JSON, without the secrets
    secrets ${text}, -- encrypted
    made_by ${id} not null,
    made_at bigint not null,
    primary key (app, version)`,
  );
  await addColumns(db, 'ingest_messages', { app_version: 'int' });
}
