import { setTimeout as sleep } from 'node:timers/promises';
import {
  OPTIONAL_SERVICES,
  Problem,
  problem,
  SERVICES,
  type ServiceName,
  VectorCounts,
  Workload,
} from '@recado/contracts';
import type { RunningService } from '@recado/platform';
import { messageOf } from '@recado/text';
import { z } from 'zod';

/** A service is silent if it does not answer a ping in this time. One that does may be busy, and gets longer. */
const PING_MS = 2_000;
const BUSY_MS = 8_000;
/** In a busy process, a timer can fire before an answer that has already arrived is read. */
const READING_MS = 250;

export const Status = z.object({
  backlog: z.int().nullable().describe('0 only when all accepted work is done; null if a service is silent'),
  deadLetters: z.int().describe('Of the services that answered'),
  problems: z.array(Problem).describe('What is wrong now, oldest first. Empty when all is well'),
  vectors: VectorCounts.describe('Both 0 while the embedding service is silent'),
  services: z.partialRecord(
    z.enum(SERVICES),
    Workload.omit({ problems: true }).partial().extend({ up: z.boolean() }),
  ),
});
type Status = z.infer<typeof Status>;

export function statusReader({ apps, bus, store, workload }: RunningService): () => Promise<Status> {
  /** When this process first found each service not answering. The true start of the outage is not known. */
  const silentSince = new Map<ServiceName, number>();
  const startedAt = Date.now();

  function ask(name: ServiceName): Promise<Workload> {
    const asking = bus.ask(`${name}.workload`, {}, BUSY_MS);
    const pinging = bus.ask(`${name}.ping`, {}, PING_MS).then(
      () => asking,
      (error: unknown) => sleep(READING_MS).then(() => Promise.reject(error)),
    );
    return Promise.race([asking, pinging]);
  }

  async function read(name: ServiceName): Promise<Partial<Workload>> {
    try {
      const answer = await (name === 'ingest' ? workload() : ask(name));
      silentSince.delete(name);
      return answer;
    } catch (error) {
      const since = silentSince.get(name) ?? Date.now();
      silentSince.set(name, since);
      return { problems: [problem('server', messageOf(error), since)] };
    }
  }

  function budgetProblems(): Problem[] {
    const [first, ...others] = apps.names().filter((app) => apps.get(app)?.budget);
    if (first === undefined) return [];
    const whose = `the app "${first}"${others.length > 0 ? ` and ${others.length} more` : ''}`;
    const detail = `The reports service is away, so the budget of ${whose} is not enforced`;
    return [problem('app', detail, silentSince.get('reports') ?? startedAt)];
  }

  // Upstream first, and ingest again last. Work is in the next service's inbox before it leaves this one's outbox,
  // so in this order none can slip past the count.
  return async () => {
    const workloads = new Map<ServiceName, Partial<Workload>>();
    for (const name of [...SERVICES, 'ingest'] as const) {
      // Ingest's workload, which is read first, has checked who has started.
      if (OPTIONAL_SERVICES.includes(name) && !store.outbox.subscribers.isKnown(name)) continue;
      const earlier = workloads.get(name)?.backlog ?? 0;
      const now = await read(name);
      workloads.set(
        name,
        now.backlog === undefined ? now : { ...now, backlog: Math.max(earlier, now.backlog) },
      );
    }

    const unenforced = workloads.get('reports')?.backlog === undefined ? budgetProblems() : [];
    const all = [...workloads.values()];
    const total = (count: 'backlog' | 'deadLetters'): number =>
      all.reduce((sum, one) => sum + (one[count] ?? 0), 0);
    const services = [...workloads].map(([name, { backlog, deadLetters }]) => [
      name,
      { up: backlog !== undefined, backlog, deadLetters },
    ]);
    const vectors = silentSince.has('embedding')
      ? undefined
      : await bus.ask('vectors.count', {}).catch(() => undefined);
    return {
      backlog: all.every(({ backlog }) => backlog !== undefined) ? total('backlog') : null,
      deadLetters: total('deadLetters'),
      problems: distinct([...all.flatMap(({ problems = [] }) => problems), ...unenforced]).sort((a, b) =>
        a.since.localeCompare(b.since),
      ),
      vectors: vectors ?? { real: 0, fallback: 0 },
      services: Object.fromEntries(services),
    };
  };
}

/** Every service reports an app that cannot run. */
const distinct = (problems: Problem[]): Problem[] =>
  problems.filter(
    ({ kind, detail }, at) => kind !== 'app' || problems.findIndex((one) => one.detail === detail) === at,
  );
