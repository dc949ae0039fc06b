// A service's side of operations: its answers to an operator.
import { DeadLetter, type Operation, subjectOf } from '@recado/contracts';
import { list, type Statement, sql } from '../database/sql.ts';
import type { Stack } from '../lifecycle.ts';
import { readProblemHistory } from '../store/problem-history.ts';
import { tableOf } from '../store/tables.ts';
import type { OperationHandlers } from '../work/definition.ts';
import { readActivity } from './activity.ts';
import { clearAppOperation } from './clear-app.ts';
import { exportOperations } from './export.ts';
import { serveGauges } from './gauges.ts';
import { announceCopy, LiveCopies } from './presence.ts';
import { recordProblems } from './problem-recorder.ts';
import { type Observed, readProblems } from './problems.ts';
import { replayOperations } from './replay.ts';
import { readWorkload } from './workload.ts';

export function serveOperations(runtime: Observed, slots: number, stack: Stack): void {
  const { service, db, bus, store } = runtime;
  const live = new LiveCopies(bus.transport, service);
  const handlers: OperationHandlers = {
    ping: async () => {},
    hasStarted: async (asked) => store.outbox.subscribers.hasStarted(asked.service),
    workload: () => readWorkload(runtime),
    activity: async () => ({
      ...(await readActivity(db, service)),
      copies: live.copies,
      problems: await readProblems(runtime),
    }),
    problemHistory: () => readProblemHistory(db, service),

    async listDeadLetters({ limit }) {
      const rows = await db.all<{ subject: string; closedAt: number }>(sql`
        select id, type, error, closed_at, subject from ${tableOf(service, 'inbox')}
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
    retryDeadLetters: ({ ids }) => store.revive(chosen(ids)),
    async dismissDeadLetters({ ids }) {
      const which = sql`type in ('reply.due', 'event.due') and ${chosen(ids)}`;
      const dead = await store.inbox.dead(db, which);
      await store.inbox.discardDead(db, which);
      return dead.map(({ id }) => id);
    },
    ...replayOperations(runtime),
    ...exportOperations(runtime),
    ...clearAppOperation(runtime),
  };

  stack.defer(live.stop);
  stack.defer(recordProblems(runtime));
  stack.defer(announceCopy(bus, service, slots));
  serveGauges(runtime, () => live.copies.reduce((sum, copy) => sum + copy.slots, 0) || slots, stack);
  for (const [name, handle] of Object.entries(handlers))
    stack.defer(bus.answer(`${service}.${name as Operation}`, handle as never));
}

/** Without ids, all. */
const chosen = (ids?: string[]): Statement => (ids ? sql`id in ${list(['', ...ids])}` : sql`true`);
