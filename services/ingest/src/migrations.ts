import { columnTypes, createTable, type Migrations, sql } from '@recado/platform';
import { createChannelTables } from './channels/tables.ts';

export const migrations: Migrations = {
  async '0001-messages'(db) {
    const { key, id, text } = columnTypes(db);
    await createTable(
      db,
      'ingest_sequences',
      `session ${key} primary key,
      owner ${key} not null,
      last_seq bigint not null,
      last_reply bigint not null default 0, -- counts the messages whose reply goes to a channel
      app ${id} not null,
      session_id ${id}, -- this and used_at are null once the session has expired
      used_at bigint`,
      { by_owner: 'owner', by_use: 'app, used_at' },
    );
    await createTable(
      db,
      'ingest_messages',
      `key ${key} primary key,
      owner ${key} not null,
      session ${key} not null,
      seq bigint not null,
      body_hash ${key} not null,
      outcome ${text}, -- JSON; null while the message is pending
      status ${key}, -- this and the tokens repeat the outcome, to be summed
      input_tokens bigint not null default 0,
      output_tokens bigint not null default 0,
      reply_to ${text}, -- JSON; null unless the reply goes to a channel
      received_at bigint not null`,
      { by_session: 'session, seq', by_owner: 'owner, received_at', by_time: 'received_at' },
    );
    await db.run(
      sql`create index ingest_messages_pending on ingest_messages (session) where outcome is null`,
    );
    await createTable(
      db,
      'ingest_documents',
      `key ${key} primary key,
      app ${id} not null,
      doc_id ${id} not null,
      config_hash ${key} -- set if the document came from the config
      `,
    );
    await createChannelTables(db);
  },
};
