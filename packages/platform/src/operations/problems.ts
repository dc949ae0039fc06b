// What is wrong with a service. Most of it is read from the stored work, so it is true whatever the cause.
import { type Problem, problem, type ServiceName, URGENCY } from '@recado/contracts';
import { sql } from '../database/sql.ts';
import { withoutQuote } from '../log.ts';
import { tableOf } from '../store/tables.ts';
import { crashProblems, recentCrashes } from '../work/crashes.ts';
import type { FoundProblem, Runtime } from '../work/definition.ts';
import type { CatchUp } from './catch-up.ts';

export type Observed = Runtime & { catchUp: CatchUp };

const KINDS: Record<string, Problem['kind']> = {
  'reply.due': 'channel',
  'fetch.due': 'channel',
  'event.due': 'channel',
  'periodic.due': 'chore',
};

/** What a service's work waits for in an outage. */
const DEPENDENCIES: Partial<Record<ServiceName, Problem['kind']>> = {
  ingest: 'channel',
  embedding: 'embedder',
};

/** While tasks run, others may wait this many times as long as `stallMs`. */
const SLOW_STALLS = 6;

export async function readProblems(runtime: Observed): Promise<Problem[]> {
  const reading = runtime.outages
    .problems()
    .then(async (outages) => [...outages, ...(await workProblems(runtime, outages))]);
  // If the database is unreachable, the sweep has already put that in `problems`.
  const found: FoundProblem[] = [
    ...(await reading.catch(() => [])),
    ...runtime.problems.values(),
    ...runtime.apps.problems(),
  ];
  return found.map(({ kind, detail, since }) => ({ kind, detail, since }));
}

/** The problems that the stored work shows, besides these outages. */
export async function workProblems(runtime: Observed, outages: Problem[]): Promise<FoundProblem[]> {
  const found = await Promise.all([
    outages.length > 0 ? [] : refusedWork(runtime),
    runtime.catchUp.problems(),
    failingWork(runtime),
    waitingWork(runtime),
    crashProblems(runtime.db, runtime.service),
    runtime.findProblems?.(runtime.timing) ?? [],
  ]);
  return found.flat();
}

/** False if `workProblems` would find none. At rest, it shares its round trip with the sweep's. */
export async function mayHaveWorkProblems({ service, db, timing, findProblems }: Runtime): Promise<boolean> {
  const asking = db.polling.one<{ mayHave: unknown }>(sql`
    select exists (select 1 from ${tableOf(service, 'inbox')} where state = 'open')
      or exists (select 1 from ${tableOf(service, 'inbox')} where state = 'dead')
      or exists (select 1 from ${tableOf(service, 'catch_ups')} where rebuilding_since is not null)
      or exists (select 1 from ${recentCrashes(db, service)}) as may_have`);
  const [{ mayHave }, own = []] = await Promise.all([asking, findProblems?.(timing)]);
  return Boolean(mayHave) || own.length > 0;
}

/** A dependency can refuse some calls and answer others, as with a limit on tokens. It then has no lasting outage. */
async function refusedWork({ service, db, timing }: Runtime): Promise<Problem[]> {
  const { count, since, error } = await db.one<{ count: number; since: number; error: string }>(sql`
    select count(*) as count, min(away_since) as since, min(error) as error from ${tableOf(service, 'inbox')}
    where state = 'open' and away_since < ${Date.now() - timing.stallMs}`);
  const detail = `In the ${service} service, ${count} task(s) still wait after failed calls: ${error}`;
  return count > 0 ? [problem(DEPENDENCIES[service] ?? 'model', detail, since)] : [];
}

async function failingWork({ service, db }: Runtime): Promise<FoundProblem[]> {
  const facts = await db.all<{
    type: string;
    state: string;
    count: number;
    since: number;
    error: string;
  }>(sql`
    select type, state, count(*) as count, min(coalesce(closed_at, received_at)) as since, min(error) as error
    from ${tableOf(service, 'inbox')}
    where state = 'dead' or (state = 'open' and error is not null and away_since is null) group by type, state`);
  return facts.map(({ type, state, count, since, error }) => {
    const what = state === 'dead' ? 'dead letter(s)' : 'failing task(s)';
    const summary = `The ${service} service has ${count} ${what} of ${type}`;
    return { ...problem(KINDS[type] ?? 'queue', `${summary}: ${withoutQuote(error)}`, since), summary };
  });
}

/** Work that waits while none finishes, or live work that waits long while a backlog is worked off. */
async function waitingWork({ service, db, progress, timing: { stallMs } }: Runtime): Promise<Problem[]> {
  const lanes = tableOf(service, 'lanes');
  const inbox = tableOf(service, 'inbox');
  const waitedMs = sql`${db.now} - greatest(due_at, held_until)`;
  const { count, longestMs, liveMs, running, finishedAt } = await db.one<Record<Figure, number>>(sql`
    select count(*) as count, coalesce(max(${waitedMs}), 0) as longest_ms,
      coalesce(max(case when urgency = ${URGENCY.live} then ${waitedMs} end), 0) as live_ms,
      (select count(*) from ${lanes} where due_at is not null and held_until > ${db.now} and lease is not null) as running,
      (select coalesce(max(closed_at), 0) from ${inbox} where state = 'done') as finished_at
    from ${lanes} where due_at is not null and held_until <= ${db.now}`);

  const now = Date.now();
  const waiting = `In the ${service} service, ${count} task(s) wait and ${running} run`;
  const quietMs = Math.min(longestMs, now - Math.max(finishedAt, progress.finishedAt));
  if (quietMs > (running > 0 ? SLOW_STALLS : 1) * stallMs)
    return [problem('queue', `${waiting}, and none has finished for ${seconds(quietMs)}`, now - quietMs)];
  if (liveMs > SLOW_STALLS * stallMs)
    return [
      problem('queue', `${waiting}. It is behind by ${seconds(liveMs)}, and needs more copies`, now - liveMs),
    ];
  return [];
}

type Figure = 'count' | 'longestMs' | 'liveMs' | 'running' | 'finishedAt';

const seconds = (ms: number): string => `${Math.round(ms / 1000)} s`;
