// A sender's side of replay: the facts in its outbox, and the rows of its tables that hold a fact.
import {
  decodeJson,
  type FactName,
  type ReplayFilter,
  type ServiceName,
  subscriptionsOf,
} from '@recado/contracts';
import { list, type Statement, sql } from '../database/sql.ts';
import { firstIdAt } from '../store/envelopes.ts';
import { hasUnreceived } from '../store/outbox.ts';
import { type Table, tableOf } from '../store/tables.ts';
import type { OperationHandlers, Runtime } from '../work/definition.ts';

const ROWS_PER_PAGE = 100;

type Republished = Table & Required<Pick<Table, 'republish'>>;

export function replayOperations({
  service,
  db,
  store,
  tables,
}: Runtime): OperationHandlers<
  'hasDelivered' | 'awaitsReceipt' | 'readFact' | 'replayOwners' | 'countReplay' | 'replay' | 'republish'
> {
  const outbox = tableOf(service, 'outbox');
  const unreceived = tableOf(service, 'unreceived');
  const exists = async (from: Statement): Promise<boolean> =>
    Boolean(await db.first(sql`select 1 from ${from} limit 1`));
  const republishedTo = (receiver: ServiceName): Republished[] =>
    tables.filter((table): table is Republished =>
      subscriptionsOf(receiver).some((name) => name === table.republish?.fact),
    );

  return {
    async hasDelivered({ receiver, after, before, orTables }) {
      // Each service asks this at its start, which is how a sender at rest learns of a new subscriber.
      await store.outbox.subscribers.add(receiver);
      const delivered = sql`
        ${outbox} where ${matching({ receiver })} and id > ${after} and id < ${firstIdAt(before)}
        and not exists (select 1 from ${unreceived} where fact = ${outbox}.id and receiver = ${receiver})`;
      const stored = (orTables ? republishedTo(receiver) : []).map(
        (table) =>
          sql`${sql.id(table.name)} where ${isStored(table, before)} and not ${hasUnreceived(service, ownerIn(table))}`,
      );
      return (await Promise.all([delivered, ...stored].map(exists))).includes(true);
    },

    awaitsReceipt: ({ receiver, before }) =>
      exists(sql`${unreceived} where receiver = ${receiver} and created_at <= ${before}`),

    readFact: ({ id, receiver }) => store.outbox.readUnreceived(id, receiver),

    async replayOwners(filter) {
      const rows = await db.all<{ owner: string }>(
        sql`select distinct owner from ${outbox} where ${matching(filter)} limit 2`,
      );
      return rows.map(({ owner }) => owner);
    },

    async countReplay(filter) {
      const counting = sql`select count(*) as count from ${outbox} where ${matching(filter)}`;
      return (await db.one<{ count: number }>(counting)).count;
    },

    async replay({ after, except, ...filter }) {
      const page = await store.outbox.resend(
        filter.receiver,
        sql`${matching(filter, except)} and id > ${after}`,
      );
      return { count: page.length, last: page.at(-1)?.id };
    },

    async republish({ receiver, before, cursor }) {
      const all = republishedTo(receiver);
      const at = cursor ? all.findIndex(({ name }) => name === cursor.table) : 0;
      const table = all[at];
      if (!table) return {};
      const name = sql.id(table.name);
      const key = sql.id(table.key ?? 'key');
      const page = await db.all<{ id: string; owner: string }>(sql`
        select ${key} as id, ${ownerIn(table)} as owner from ${name}
        where ${key} > ${cursor?.after ?? ''} and ${isStored(table, before)} order by ${key} limit ${sql.lit(ROWS_PER_PAGE)}`);
      for (const { id, owner } of page)
        await store.writeAsCurrent(owner, async (tx) => {
          const row = await tx.first<{ data: string }>(sql`
            select ${sql.id(table.republish.column)} as data from ${name} where ${key} = ${id} and ${isStored(table, before)} for share`);
          if (row) await tx.publish(table.republish.fact, decodeJson(row.data) as never);
        });
      const last = page[ROWS_PER_PAGE - 1];
      const following = all[at + 1];
      return {
        next: last
          ? { table: table.name, after: last.id }
          : following && { table: following.name, after: '' },
      };
    },
  };
}

function matching({ receiver, since, session, owner }: ReplayFilter, except: string[] = []): Statement {
  const types: FactName[] = subscriptionsOf(receiver).filter((name) => !except.includes(name));
  const inSession = session === undefined ? sql`` : sql`and session = ${session}`;
  const ofOwner = owner === undefined ? sql`` : sql`and owner = ${owner}`;
  return sql`type in ${list(types)} and is_discarded is null and id >= ${firstIdAt(since ?? 0)} ${inSession} ${ofOwner}`;
}

const isStored = ({ republish: { column, age } }: Republished, before: number): Statement =>
  sql`${sql.id(column)} is not null and ${sql.id(age)} < ${before}`;

/** A row that is no user's, such as a document, is its own owner. */
const ownerIn = (table: Table): Statement =>
  sql`${sql.id(table.name)}.${sql.id(table.belongsTo === 'user' ? (table.owner ?? 'owner') : (table.key ?? 'key'))}`;
