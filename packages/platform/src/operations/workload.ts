// How much work a service has, and what is wrong with it.
import { type Problem, problem, Refusal, type Workload } from '@recado/contracts';
import { sql } from '../database/sql.ts';
import { pendingReceipts } from '../store/outbox.ts';
import { tableOf } from '../store/tables.ts';
import type { Runtime } from '../work/definition.ts';
import type { CatchUp } from './catch-up.ts';

export type Observed = Runtime & { catchUp: CatchUp };

const KINDS: Record<string, Problem['kind']> = {
  'reply.due': 'channel',
  'fetch.due': 'channel',
  'periodic.due': 'chore',
};

/** The counts are one statement, so that work moving from the inbox to the outbox is in one of them. */
export async function readWorkload(runtime: Observed): Promise<Workload> {
  const { service, db, store } = runtime;
  const problems = await readProblems(runtime);
  const inbox = tableOf(service, 'inbox');
  const counting = store.outbox.subscribers.refresh().then(() =>
    db.one<Omit<Workload, 'problems'>>(sql`
      select
        (select count(*) from ${inbox} where state = 'open' and type <> 'periodic.due') +
        (select count(*) from ${pendingReceipts(service)}) +
        (select count(*) from ${tableOf(service, 'catch_ups')} where rebuilding_since is not null) as backlog,
        (select count(*) from ${inbox} where state = 'dead') as dead_letters`),
  );
  const counts = await counting.catch(() => {
    throw new Refusal('unavailable', `The ${service} service cannot use its database.`);
  });
  return { ...counts, problems };
}

export async function readProblems({
  service,
  db,
  outages,
  problems,
  catchUp,
}: Observed): Promise<Problem[]> {
  const failing = db.all<{ type: string; state: string; count: number; since: number; error: string }>(sql`
    select type, state, count(*) as count, min(coalesce(closed_at, received_at)) as since, min(error) as error
    from ${tableOf(service, 'inbox')}
    where state = 'dead' or (state = 'open' and error is not null and away_since is null) group by type, state`);
  // If the database is unreachable, the sweep has already put that in `problems`.
  const [away, rebuilding, facts] = await Promise.all([
    outages.problems(),
    catchUp.problems(),
    failing,
  ]).catch(() => [[], [], []]);
  const stuck = facts.map(({ type, state, count, since, error }) => {
    const what = state === 'dead' ? 'dead letter(s)' : 'failing task(s)';
    return problem(
      KINDS[type] ?? 'queue',
      `The ${service} service has ${count} ${what} of ${type}: ${error}`,
      since,
    );
  });
  return [...away, ...rebuilding, ...stuck, ...problems.values()];
}
