import { addColumns, columnTypes, createTable, type Migrations, sql } from '@recado/platform';
import { createCountedTable } from './sessions/counted.ts';
import { backfillFromOutbox } from './upgrade.ts';
import { backfillHandoffs } from './upgrade-handoffs.ts';
import { backfillMeasurements } from './upgrade-measurements.ts';

export const migrations: Migrations = {
  async '0001-sessions'(db) {
    const { key, id, text, serial } = columnTypes(db);
    await createTable(
      db,
      'agent_sessions',
      `key ${key} primary key,
      number ${serial}, -- orders a user's sessions
      owner ${key} not null,
      app ${id} not null,
      user_id ${id} not null,
      session_id ${id} not null,
      generation bigint not null,
      last_seq bigint not null default 0,
      tokens bigint not null default 0, -- the whole log's estimated size in a prompt
      archived_seq bigint not null default 0,
      archived_tokens bigint not null default 0,
      turn_id ${key}, -- the turn in progress, if any, and its first event
      turn_seq bigint,
      handed_off boolean not null default false,
      cancelled_up_to bigint not null default 0, -- in ingest's order, not the log's
      idle_at bigint,
      trace ${text}, -- of the latest turn, in which the session is archived
      updated_at bigint not null`,
      {
        by_owner: 'owner, number',
        by_idle_time: 'idle_at',
        by_age: 'app, updated_at',
        by_time: 'updated_at',
      },
    );
    await createTable(
      db,
      'agent_events',
      `session ${key} not null references agent_sessions on delete cascade,
      seq bigint not null,
      tokens_before bigint not null,
      event ${text} not null,
      primary key (session, seq)`,
    );
    await createTable(
      db,
      'agent_state',
      `key ${key} primary key,
      scope ${key} not null, -- the key of an app, a user or a session
      owner ${key}, -- null for an app's state
      entry ${text} not null -- [name, value]
      `,
      { by_scope: 'scope', by_owner: 'owner' },
    );
  },

  async '0002-kept-inputs'(db) {
    const { key, text } = columnTypes(db);
    await createTable(
      db,
      'agent_kept',
      `key ${key} primary key,
      session ${key} not null references agent_sessions on delete cascade,
      seq bigint not null,
      input ${text} not null -- JSON: an input that waits for its session's hand-back
      `,
      { by_session: 'session' },
    );
  },

  async '0003-summaries'(db) {
    const { key, text } = columnTypes(db);
    await createTable(
      db,
      'agent_summaries',
      `session ${key} primary key references agent_sessions on delete cascade,
      is_due boolean not null, -- a fact is on its way, or is a dead letter
      next_seq bigint not null default 1, -- the first event that no summary covers
      event_seq bigint, -- the latest compaction event, its text, and the time from which it covers
      summary ${text},
      since double precision`,
    );
  },

  async '0004-preambles'(db) {
    const { key, text } = columnTypes(db);
    await createTable(
      db,
      'agent_preambles',
      `key ${key} primary key,
      session ${key} references agent_sessions on delete cascade,
      text ${text} not null -- JSON: an instruction, or the tools
      `,
      { by_session: 'session' },
    );
  },

  async '0005-deleted-events'(db) {
    const { key, id, text } = columnTypes(db);
    await createTable(
      db,
      'agent_deleted_events',
      `key ${key} primary key,
      owner ${key} not null,
      session ${key} not null,
      app ${id} not null,
      user_id ${id} not null,
      seq bigint not null,
      event ${text} not null,
      written_at bigint not null,
      used_at bigint not null -- when its session was last added to
      `,
      { by_owner: 'owner', by_session: 'session', by_age: 'app, used_at' },
    );
    await addColumns(db, 'agent_sessions', { forgotten_at: 'bigint not null default 0' });
    await addColumns(db, 'agent_state', { app: id, updated_at: `bigint not null default ${Date.now()}` });
    await backfillFromOutbox(db);
    await db.run(sql`create index agent_state_by_age on agent_state (app, updated_at) where scope = owner`);
  },

  async '0006-handoffs'(db) {
    await addColumns(db, 'agent_sessions', {
      handoff: columnTypes(db).text,
      is_handoff_unannounced: 'boolean',
    });
    await backfillHandoffs(db);
    await db.run(sql`alter table agent_sessions drop handed_off`);
    await db.run(
      sql`create index agent_sessions_unannounced on agent_sessions (key) where is_handoff_unannounced`,
    );
  },

  async '0007-conversations'(db) {
    await addColumns(db, 'agent_sessions', { conversation: columnTypes(db).text });
    await createCountedTable(db);
    await backfillMeasurements(db);
  },

  '0008-preamble-apps': (db) => addColumns(db, 'agent_preambles', { app: columnTypes(db).id }, ['app']),
};
