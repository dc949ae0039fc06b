// Ends the waits whose time has come. A trigger waits on while its app's budget is spent.

import type { Found, PeriodicJob, Statement, Transaction } from '@recado/platform';
import { sql } from '@recado/platform';
import type { Ingest } from '../inputs/order.ts';
import { awaitApp, lockOrder } from '../inputs/order.ts';
import { endWait } from './end.ts';
import { findWaits, isOpen } from './store.ts';

const DUE_PER_COMMIT = 50;

const isDue = (appsOverBudget: string[]): Statement =>
  sql`${isOpen} and due_at <= ${Date.now()} and not (kind = 'trigger' and app = any(${appsOverBudget}))`;

export function dueWaitsJob(ingest: Ingest): PeriodicJob {
  return {
    // It reads only the index of open waits by time, so those that are not yet due cost nothing.
    find: (db, notYetFound) =>
      ingest.spending.findWithinBudget((appsOverBudget) =>
        db.all<Found>(sql`
          select distinct owner, session as lane, app, user_id as user, session_id as session from (
            select * from (select * from ingest_waits where ${isDue(appsOverBudget)} order by due_at) as due
            where ${notYetFound(sql`due.session`)}
          ) as found`),
      ),
    async run(task) {
      const { app = '', lane: session } = task.data;
      if (app) await awaitApp(ingest, app, task);
      const isOverBudget = await ingest.spending.isOverBudget(app);
      await task.complete((tx) => endDueWaits(tx, ingest, { app, session, isOverBudget }));
    },
    commitsInBatches: 'byOwner',
  };
}

/** In the session of this key, the earliest first. If more are due than one commit ends, the next sweep finds the rest. */
export async function endDueWaits(
  tx: Transaction,
  ingest: Ingest,
  { app, session, isOverBudget }: { app: string; session: string; isOverBudget: boolean },
): Promise<void> {
  await lockOrder(tx, session);
  const due = await findWaits(
    tx,
    sql`session = ${session} and ${isDue(isOverBudget ? [app] : [])}
      order by due_at, changed_at limit ${DUE_PER_COMMIT} for update`,
  );
  for (const row of due) if (row.wait) await endWait(tx, ingest, row, row.wait);
}
