// Looks for problems at every sweep and saves them to the history, whether or not anyone asks for the status.
// Outages are not looked for, since they are saved at the moment when they end.
import { type PastProblem, problem, SERVICES, type ServiceName } from '@recado/contracts';
import { every, type Stop } from '../lifecycle.ts';
import { causeOf, SAVE_EVERY_MS, saveProblem } from '../store/problem-history.ts';
import type { FoundProblem } from '../work/definition.ts';
import { mayHaveWorkProblems, type Observed, workProblems } from './problems.ts';

const PING_MS = 2_000;
/** A read of a large backlog is not repeated for this many times as long as it took. */
const SLOW_READ_FACTOR = 50;

export function recordProblems(runtime: Observed): Stop {
  const { service, db, log, timing, problems } = runtime;
  const readWork = workReader(runtime);
  const readSilences = silenceReader(runtime);
  /** An entry stays until its end is saved, so that the time when the database was away is saved too. */
  const entries = new Set<PastProblem & { savedAt: number }>();

  function note(found: FoundProblem[], now: number): void {
    const gone = new Map([...entries].filter(({ isOver }) => !isOver).map((entry) => [entry.cause, entry]));
    const byCause = new Map(found.map((one) => [causeOf(one.summary ?? one.detail), one]));
    for (const [cause, { kind, since, detail, summary = detail }] of byCause) {
      const seen = { cause, kind, detail: summary, until: now, isOver: false };
      const known = gone.get(cause);
      if (known) Object.assign(known, seen);
      else entries.add({ ...seen, since: Date.parse(since), savedAt: 0 });
      gone.delete(cause);
    }
    for (const entry of gone.values()) Object.assign(entry, { until: now, isOver: true });
  }

  async function save(now: number): Promise<void> {
    for (const entry of entries) {
      if (!entry.isOver && entry.savedAt > now - SAVE_EVERY_MS) continue;
      await saveProblem(db, service, entry);
      entry.savedAt = now;
      if (entry.isOver) entries.delete(entry);
    }
  }

  return every(timing.sweepMs, async () => {
    const own = [...problems.values(), ...runtime.apps.problems()];
    const others = await Promise.all([readWork(), readSilences()]);
    note([...own, ...others.flat()], Date.now());
    await save(Date.now()).catch((err: unknown) => log.debug({ err }, 'a problem will be saved later'));
  });
}

/** While the database is away, or a slow read rests, it gives what it read last. */
function workReader(runtime: Observed): () => Promise<FoundProblem[]> {
  let last: FoundProblem[] = [];
  let restsUntil: number = 0;
  async function read(): Promise<FoundProblem[]> {
    if (!(await mayHaveWorkProblems(runtime))) return [];
    if (performance.now() < restsUntil) return last;
    const startedAt = performance.now();
    const found = await workProblems(runtime, await runtime.outages.problems());
    const restMs = SLOW_READ_FACTOR * (performance.now() - startedAt);
    restsUntil = startedAt + Math.min(restMs, runtime.timing.stallMs);
    return found;
  }
  return async () => {
    last = await read().catch(() => last);
    return last;
  };
}

/** A service that is down cannot save that itself, so the others do. One that has never answered is left out. */
function silenceReader({ service, bus }: Observed): () => Promise<FoundProblem[]> {
  const heardAt = new Map<ServiceName, number>();
  async function ping(other: ServiceName): Promise<FoundProblem[]> {
    try {
      await bus.ask(`${other}.ping`, {}, PING_MS);
      heardAt.set(other, Date.now());
      return [];
    } catch {
      const since = heardAt.get(other);
      if (since === undefined) return [];
      const detail = await bus.transport.check().then(
        () => `The ${other} service does not answer`,
        () => `The ${service} service cannot reach the others`,
      );
      return [problem('server', detail, since)];
    }
  }
  return async () => (await Promise.all(SERVICES.filter((other) => other !== service).map(ping))).flat();
}
