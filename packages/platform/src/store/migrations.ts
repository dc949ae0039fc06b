// The platform's own tables, which every service has.
import { type FactData, type FactName, type ServiceName, subjectOf } from '@recado/contracts';
import { v7 as timeOrderedId } from 'uuid';
import {
  addColumns,
  addIndex,
  columnsOf,
  columnTypes,
  createTable,
  eachRow,
  type Migrations,
} from '../database/schema.ts';
import { type Sql, sql } from '../database/sql.ts';
import { factRow } from './envelopes.ts';
import { Inbox } from './inbox.ts';
import { tableOf } from './tables.ts';

/** Lets a migration leave work for its service, which the sweep then starts. */
export async function leaveFact<Name extends FactName>(
  db: Sql,
  service: ServiceName,
  name: Name,
  data: FactData<Name>,
): Promise<void> {
  // A new id would count as the newest fact received, and hide what a restored backup lacks.
  await new Inbox(service).add(db, [{ ...factRow(name, data), id: timeOrderedId({ msecs: 0 }) }]);
}

export function platformMigrations(service: ServiceName): Migrations {
  const inbox = tableOf(service, 'inbox');
  const outbox = tableOf(service, 'outbox');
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

    async 'work-0003-subscribers'(db) {
      const { key } = columnTypes(db);
      await createTable(
        db,
        `${service}_unreceived`,
        `fact ${key} not null,
        receiver ${key} not null,
        created_at bigint not null,
        sent_at bigint not null,
        primary key (fact, receiver),
        foreign key (fact) references ${service}_outbox (id) on delete cascade`,
        { by_time: 'receiver, sent_at' },
      );
      await createTable(db, `${service}_subscribers`, `service ${key} primary key`);
      await createTable(
        db,
        `${service}_catch_ups`,
        `sender ${key} primary key,
        horizon ${key} not null, -- the newest fact that the database knew of
        empty_at bigint, -- when the database was found empty, if it was
        rebuilding_since bigint`,
      );
      await addColumns(db, `${service}_generations`, { erased_at: 'bigint not null default 0' });
      await addColumns(db, `${service}_outbox`, { is_discarded: 'boolean' }, ['is_discarded']);
      if (!(await columnsOf(db, `${service}_outbox`)).includes('receiver')) return;

      // Earlier releases had a row of the outbox for each receiver, and took every receiver to have run.
      await db.run(sql`delete from ${tableOf(service, 'unreceived')}`);
      await db.run(sql`
        insert into ${tableOf(service, 'unreceived')}
        select id, receiver, created_at, sent_at from ${outbox} where closed_at is null`);
      await db.run(
        sql`update ${outbox} set is_discarded = true where receiver = ${service} and type <> 'user.erased'`,
      );
      if (await db.first(sql`select 1 from ${tableOf(service, 'generations')} limit 1`))
        await db.insert(
          `${service}_subscribers`,
          ['ingest', 'agent', 'memory', 'embedding'].map((service) => ({ service })),
          { key: 'service' },
        );

      await db.run(sql`delete from ${inbox} where type = 'chore.due'`);
      await eachRow<{ id: string; payload: string }>(
        db,
        inbox,
        'id',
        sql`subject is null and state <> 'done'`,
        ({ id, payload }) =>
          db.run(sql`update ${inbox} set subject = ${JSON.stringify(subjectOf(payload))} where id = ${id}`),
      );
      await db.run(sql`alter table ${outbox} drop receiver, drop created_at, drop sent_at, drop closed_at`);
    },

    async 'work-0004-admission'(db) {
      const { key, id } = columnTypes(db);
      const lanes = `${service}_lanes`;
      await addColumns(db, lanes, {
        commits: 'int not null default 0',
        urgency: 'int not null default 0',
        app: `${id} not null default ''`,
        priority: 'int',
        is_owners_first: 'boolean',
      });
      const isRanked = 'priority is not null';
      await addIndex(db, lanes, 'by_priority', 'priority', isRanked);
      await addIndex(db, lanes, 'by_owners_priority', 'owner, priority', isRanked);
      await addIndex(db, lanes, 'by_apps_priority', 'app, is_owners_first, priority', isRanked);
      await addColumns(db, `${service}_inbox`, { crashes: 'int not null default 0' });
      await createTable(db, `${service}_crashes`, `worker ${key} primary key, found_at bigint not null`);
    },

    'outages-0001-size': (db) => addColumns(db, `${service}_outages`, { size: 'bigint not null default 0' }),

    async 'problems-0001'(db) {
      const { key, text } = columnTypes(db);
      await createTable(
        db,
        `${service}_problems`,
        `id ${key} primary key,
        cause ${key} not null,
        kind ${key} not null,
        detail ${text} not null,
        since bigint not null,
        seen_at bigint not null,
        is_over boolean not null`,
        { by_cause: 'cause, since', by_time: 'seen_at' },
      );
    },

    async 'measurements-0001'(db) {
      const { key, text } = columnTypes(db);
      await createTable(
        db,
        `${service}_measurements`,
        `id ${key} primary key, made_at bigint not null, measurements ${text} not null`,
        { by_time: 'made_at' },
      );
    },
  };
}
