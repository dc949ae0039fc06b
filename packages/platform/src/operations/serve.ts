// A service's side of operations: its answers to an operator.
import {
  type Answer,
  type Ask,
  DeadLetter,
  type Operation,
  type ReplayFilter,
  subjectOf,
} from '@recado/contracts';
import { list, type Statement, sql } from '../database/sql.ts';
import type { Stack } from '../lifecycle.ts';
import type { Runtime } from '../work/definition.ts';
import { SUBJECT } from '../work/inbox.ts';
import { firstIdAt } from '../work/outbox.ts';
import { tableOf } from '../work/tables.ts';
import { readActivity } from './activity.ts';
import { serveGauges } from './gauges.ts';
import { announceCopy, Roster } from './roster.ts';
import { readProblems, readWorkload } from './workload.ts';

export function serveOperations(runtime: Runtime, slots: number, stack: Stack): void {
  const { service, db, bus, store } = runtime;
  const roster = new Roster(bus.transport, service);
  const handlers: { [Name in Operation]: (ask: Ask<`agent.${Name}`>) => Promise<Answer<`agent.${Name}`>> } = {
    ping: async () => ({}),
    workload: () => readWorkload(runtime),
    activity: async () => ({
      ...(await readActivity(db, service)),
      copies: roster.copies,
      problems: await readProblems(runtime),
    }),

    async listDeadLetters({ limit }) {
      const rows = await db.all<{ subject: string; closedAt: number }>(sql`
        select id, type, error, closed_at, ${SUBJECT} from ${tableOf(service, 'inbox')}
        where state = 'dead' order by closed_at desc limit ${sql.lit(limit)}`);
      return rows.map((row) =>
        DeadLetter.parse({
          ...row,
          ...subjectOf(row.subject),
          service,
          diedAt: new Date(row.closedAt).toISOString(),
        }),
      );
    },
    retryDeadLetters: ({ ids }) => store.revive(ids ? sql`id in ${list(['', ...ids])}` : sql`true`),

    async hasDelivered({ receiver, after, before }) {
      const delivered = sql`receiver = ${receiver} and id > ${after} and id < ${firstIdAt(before)} and closed_at < ${before}`;
      return Boolean(
        await db.first(sql`select id from ${tableOf(service, 'outbox')} where ${delivered} limit 1`),
      );
    },
    async countReplay(filter) {
      const counting = sql`select count(*) as count from ${tableOf(service, 'outbox')} where ${matching(filter)}`;
      return (await db.one<{ count: number }>(counting)).count;
    },
    async replay({ after, ...filter }) {
      const page = await store.outbox.resend(sql`${matching(filter)} and id > ${after}`, sql`id`);
      return { count: page.length, last: page.at(-1)?.id };
    },
  };

  stack.defer(roster.stop);
  stack.defer(announceCopy(bus, service, slots));
  serveGauges(runtime, () => roster.copies.reduce((sum, copy) => sum + copy.slots, 0) || slots, stack);
  for (const [name, handle] of Object.entries(handlers))
    stack.defer(bus.answer(`${service}.${name as Operation}`, handle as never));
}

const matching = ({ receiver, since, session }: ReplayFilter): Statement => sql`
  receiver = ${receiver} and id >= ${firstIdAt(since ?? 0)} ${session === undefined ? sql`` : sql`and session = ${session}`}`;
