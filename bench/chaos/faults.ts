import { setTimeout as sleep } from 'node:timers/promises';
import { SERVICES, type ServiceName } from '@recado/contracts';
import type { Server } from '@recado/infra';
import type { Cluster, Copy } from './cluster.ts';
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

function onService(how: string, service: ServiceName, inject: (copy: Copy) => Promise<unknown>): Fault {
  return {
    name: `${how} ${service}`,
    inject: ({ copies }, random) =>
      inject(
        pick(
          copies.filter((copy) => copy.service === service),
          random,
        ),
      ),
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

/** A server gets one fault at a time, so each waits for the one before. */
const lastFault = new WeakMap<Server, Promise<void>>();

function onServer(
  how: string,
  name: keyof Cluster['servers'],
  inject: (server: Server) => Promise<void>,
): Fault {
  return {
    name: `${how} ${name}`,
    inject({ servers: { [name]: server } }) {
      const over = (lastFault.get(server) ?? Promise.resolve()).then(() => inject(server));
      lastFault.set(server, over);
      return over;
    },
  };
}

const silence = (name: string, setting: string): Fault => ({
  name: `silence ${name}`,
  inject: async ({ proxies }) => proxies.get(setting)?.fallSilent(),
});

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
  silence('postgres', 'AGENT_DATABASE_URL'),
  silence('mysql', 'MEMORY_DATABASE_URL'),
  silence('redis', 'REDIS_URL'),
  silence('nats', 'NATS_URL'),
  ...['throw_later', 'exit', 'block'].map(badTool),
];
