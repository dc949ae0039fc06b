// How much work a service has.
import { Refusal, type Workload } from '@recado/contracts';
import { sql } from '../database/sql.ts';
import { dueMeasurements } from '../store/measurements.ts';
import { pendingReceipts } from '../store/outbox.ts';
import { tableOf } from '../store/tables.ts';
import { type Observed, readProblems } from './problems.ts';

/** The counts are one statement, so that work moving from the inbox to the outbox is in one of them. */
export async function readWorkload(runtime: Observed): Promise<Workload> {
  const { service, db, store, catchUp } = runtime;
  // A rebuild is in the backlog only once a sender has confirmed it.
  await catchUp.askSenders();
  const inbox = tableOf(service, 'inbox');
  const counting = store.outbox.subscribers.refresh().then(() =>
    db.one<Omit<Workload, 'problems'>>(sql`
      select
        (select count(*) from ${inbox} where state = 'open' and type <> 'periodic.due') +
        (select count(*) from ${pendingReceipts(service)}) +
        (select count(*) from ${dueMeasurements(service)}) +
        (select count(*) from ${tableOf(service, 'catch_ups')} where rebuilding_since is not null) as backlog,
        (select count(*) from ${inbox} where state = 'dead') as dead_letters`),
  );
  const counts = await counting.catch(() => {
    throw new Refusal('unavailable', `The ${service} service cannot use its database.`);
  });
  // Whoever waits for the backlog to empty need not wait while more measurements are gathered.
  if (counts.backlog > 0) store.measurements.publishSoon(0);
  // The problems are read last, so that beside an empty backlog they are those that the finished work left.
  return { ...counts, problems: await readProblems(runtime) };
}
