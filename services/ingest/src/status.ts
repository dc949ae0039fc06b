import { SERVICES, type ServiceName, VectorCounts, Workload } from '@recado/contracts';
import type { ServiceContext } from '@recado/platform';
import { z } from 'zod';

const DEADLINE_MS = 2_000;

export const Status = z.object({
  backlog: z.int().nullable().describe('0 only when all accepted work is done; null if a service is silent'),
  deadLetters: z.int().describe('Of the services that answered'),
  vectors: VectorCounts.describe('Both 0 while the embedding service is silent'),
  services: z.record(z.enum(SERVICES), Workload.partial().extend({ up: z.boolean() })),
});
type Status = z.infer<typeof Status>;

/**
 * Asks upstream first and ingest again last. Work is in the next service's inbox before it leaves this one's
 * outbox, so in this order none can slip past the count.
 */
export async function readStatus({ bus, mailbox }: ServiceContext): Promise<Status> {
  const atFirst = await mailbox.workload();
  const services = {} as Record<ServiceName, Status['services'][ServiceName]>;
  for (const name of ['agent', 'memory', 'embedding'] as const) {
    const workload = await bus.ask(`${name}.workload`, {}, DEADLINE_MS).catch(() => undefined);
    services[name] = { up: workload !== undefined, ...workload };
  }
  const atLast = await mailbox.workload();
  services.ingest = { up: true, ...atLast, backlog: Math.max(atFirst.backlog, atLast.backlog) };

  const all = Object.values(services);
  const total = (count: keyof Workload): number =>
    all.reduce((sum, service) => sum + (service[count] ?? 0), 0);
  const counted = services.embedding.up
    ? await bus.ask('vectors.count', {}).catch(() => undefined)
    : undefined;
  return {
    backlog: all.every(({ up }) => up) ? total('backlog') : null,
    deadLetters: total('deadLetters'),
    vectors: counted ?? { real: 0, fallback: 0 },
    services,
  };
}
