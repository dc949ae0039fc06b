import type { ServiceName } from '@recado/contracts';
import { addColumns, columnTypes, createTable, type Migrations } from '../database/schema.ts';
import { type Statement, sql } from '../database/sql.ts';

/** Every table carries its service's name, so that services can share a database without sharing a table. */
export const tableOf = (
  service: ServiceName,
  name: 'outbox' | 'inbox' | 'lanes' | 'generations' | 'outages' | 'journal',
): Statement => sql.id(`${service}_${name}`);

export function workMigrations(service: ServiceName): Migrations {
  return {
    async 'mailbox-0001'(db) {
      const { key, id, text } = columnTypes(db);
      const envelope = `
        id ${key} primary key,
        type ${key} not null,
        version int not null,
        owner ${key} not null,
        generation bigint not null,
        lane ${key} not null,
        seq bigint,
        session ${id},
        trace ${key},
        payload ${text} not null`;

      await createTable(
        db,
        `${service}_outbox`,
        `${envelope},
        receiver ${key} not null,
        created_at bigint not null,
        sent_at bigint not null,
        closed_at bigint`,
        { by_state: 'closed_at, sent_at', by_owner: 'owner' },
      );
      await createTable(
        db,
        `${service}_inbox`,
        `${envelope},
        state ${key} not null, -- open, done or dead
        attempts int not null default 0,
        error ${text},
        received_at bigint not null,
        closed_at bigint`,
        { by_lane: 'lane, state, seq', by_state: 'state, closed_at', by_owner: 'owner' },
      );
      await createTable(
        db,
        `${service}_lanes`,
        `id ${key} primary key,
        owner ${key} not null,
        next_seq bigint not null default 1,
        due_at bigint, -- since when it has had work; null while it has none
        lease ${key},
        held_until bigint not null default 0 -- by the lease, or by the wait before a retry
        `,
        { by_due_time: 'due_at', by_owner: 'owner' },
      );
      await createTable(db, `${service}_generations`, `owner ${key} primary key, generation bigint not null`);
    },

    async 'work-0002'(db) {
      const { key, id, text } = columnTypes(db);
      await addColumns(db, `${service}_lanes`, { waits_for: id }, ['waits_for']);
      await addColumns(db, `${service}_inbox`, { subject: text, away_since: 'bigint' });
      await createTable(
        db,
        `${service}_outages`,
        `id ${key} primary key,
        kind ${key} not null,
        detail ${text} not null,
        since bigint not null,
        seen_at bigint not null,
        witnesses int not null, -- how many callers it has met who had not failed before
        probe_at bigint -- when one call may go out; null if waiting cannot help, and so none is held back
        `,
      );
    },
  };
}
