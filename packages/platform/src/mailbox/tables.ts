import type { ServiceName } from '@recado/contracts';
import { columnTypes, createTable, type Migrations } from '../database/schema.ts';

/** Every table carries its service's name, so that services can share a database without sharing a table. */
export function mailboxMigrations(service: ServiceName): Migrations {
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
  };
}
