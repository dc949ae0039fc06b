import { setTimeout as sleep } from 'node:timers/promises';
import { SERVICES, type ServiceName } from '@recado/contracts';
import type { Server } from '@recado/infra';
import type { GeminiStandIn } from '@recado/testing';
import { type Disruption, LEASE_MS } from './check-results.ts';
import type { Cluster, Copy } from './cluster.ts';
import { OUTAGES } from './outage.ts';
import { pick } from './random.ts';
import { sendUntilAccepted } from './users.ts';

interface Fault {
  name: string;
  /** Resolves when the fault is over, though Recado may not have recovered yet. */
  inject(cluster: Cluster, random: () => number): Promise<unknown>;
}

/** Longer than a lease, so that another worker has taken the sessions when the frozen one resumes. */
export const FREEZE_MS = 14_000;
const OUTAGE_MS = 1_000;
const QUICK_OUTAGE_MS = 700;
const PROVIDER_OUTAGE_MS = 6_000;
/** NATS 2.9 never drops a silent connection while it sends it queries, so they would fail for the rest of the run. */
const NATS_DROPS_SILENT_MS = 30_000;

/** Runs a fault and records its time, for the checker to judge lost results by. */
async function disrupt(
  { disruptions }: Cluster,
  who: Disruption['who'],
  fault: () => Promise<unknown>,
): Promise<void> {
  const from = Date.now();
  await fault();
  disruptions.push({ who, from, to: Date.now() });
}

function onService(how: string, service: ServiceName, inject: (copy: Copy) => Promise<unknown>): Fault {
  return {
    name: `${how} ${service}`,
    inject(cluster, random) {
      const copy = pick(
        cluster.copies.filter((one) => one.service === service),
        random,
      );
      return disrupt(cluster, copy.process.child.pid ?? 0, () => inject(copy));
    },
  };
}

async function freeze({ process: { child } }: Copy): Promise<void> {
  child.kill('SIGSTOP');
  await sleep(FREEZE_MS);
  child.kill('SIGCONT');
}

async function restart(server: Server): Promise<void> {
  await server.kill();
  await sleep(OUTAGE_MS);
  await server.start();
}

const lastFault = new WeakMap<object, Promise<void>>();

/** A server or the provider gets one fault at a time, so each waits for the one before. */
function inTurn(target: object, fault: () => Promise<void>): Promise<void> {
  const over = (lastFault.get(target) ?? Promise.resolve()).then(fault);
  lastFault.set(target, over);
  return over;
}

function onServer(
  how: string,
  name: keyof Cluster['servers'],
  inject: (server: Server) => Promise<void>,
): Fault {
  return {
    name: `${how} ${name}`,
    inject(cluster) {
      const server = cluster.servers[name];
      const fault = (): Promise<void> => inject(server);
      return inTurn(server, name === 'postgres' ? () => disrupt(cluster, name, fault) : fault);
    },
  };
}

/** An orderly shutdown, which tells the clients and needs no recovery. Postgres is away for about a second in all. */
export const QUICK_RESTART = onServer('quick restart', 'postgres', async (server) => {
  await server.kill('SIGINT');
  await sleep(QUICK_OUTAGE_MS);
  await server.start();
});

const silence = (name: string, setting: string): Fault => ({
  name: `silence ${name}`,
  async inject({ proxies, disruptions }) {
    proxies.silence({ setting, dropAfterMs: name === 'nats' ? NATS_DROPS_SILENT_MS : undefined });
    // It can take an agent a whole lease to notice the silence and renew on a new connection.
    if (name === 'postgres') disruptions.push({ who: name, from: Date.now(), to: Date.now() + LEASE_MS });
  },
});

const providerOutage = (
  name: string,
  failing: Partial<Pick<GeminiStandIn, 'script' | 'embedder'>>,
): Fault => ({
  name: `outage ${name}`,
  inject: ({ gemini }) =>
    inTurn(gemini, async () => {
      const { script, embedder } = gemini;
      Object.assign(gemini, failing);
      await sleep(PROVIDER_OUTAGE_MS);
      Object.assign(gemini, { script, embedder });
    }),
});

const CHANNEL_OUTAGE: Fault = {
  name: 'outage whatsapp',
  inject: ({ whatsapp }) =>
    inTurn(whatsapp, async () => {
      whatsapp.trouble = () => ({ status: 503 });
      await sleep(PROVIDER_OUTAGE_MS);
      whatsapp.calm();
    }),
};

const badTool = (tool: string): Fault => ({
  name: `tool ${tool}`,
  inject({ apis, badToolMessages }) {
    const messages = `/v1/apps/careless/users/u/sessions/s${badToolMessages.size}/messages`;
    badToolMessages.set(`${messages}/m`, tool);
    return sendUntilAccepted(apis, messages, { id: 'm', text: `bad:${tool}:${badToolMessages.size}` });
  },
});

export const FAULTS: Fault[] = [
  ...SERVICES.map((service) => onService('kill', service, (copy) => copy.process.kill('SIGKILL'))),
  ...SERVICES.map((service) => onService('freeze', service, freeze)),
  onService('terminate', 'agent', (copy) => copy.process.kill('SIGTERM')),
  ...(['redis', 'nats', 'postgres', 'mysql'] as const).map((name) => onServer('restart', name, restart)),
  ...(['redis', 'nats'] as const).map((name) => onServer('empty', name, (server) => server.empty())),
  QUICK_RESTART,
  ...Object.entries(OUTAGES).map(([status, reply]) =>
    providerOutage(`model ${status}`, { script: () => reply }),
  ),
  providerOutage('embedder', { embedder: () => 503 }),
  CHANNEL_OUTAGE,
  silence('postgres', 'AGENT_DATABASE_URL'),
  silence('mysql', 'MEMORY_DATABASE_URL'),
  silence('redis', 'REDIS_URL'),
  silence('nats', 'NATS_URL'),
  ...['throw_later', 'exit', 'block'].map(badTool),
];
