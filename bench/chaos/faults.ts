import { setTimeout as sleep } from 'node:timers/promises';
import { SERVICES, type ServiceName } from '@recado/contracts';
import type { Server } from '@recado/infra';
import type { Cluster, Copy } from './cluster.ts';
import { pick } from './random.ts';
import { insist } from './users.ts';

interface Fault {
  name: string;
  /** Resolves when the fault is over, though Recado may not have recovered yet. */
  strike(cluster: Cluster, random: () => number): Promise<unknown>;
}

/** Longer than a lease, so that the worker wakes to find its sessions taken. */
export const FREEZE_MS = 14_000;
const OUTAGE_MS = 1_000;

function onService(how: string, service: ServiceName, strike: (copy: Copy) => Promise<unknown>): Fault {
  return {
    name: `${how} ${service}`,
    strike: ({ copies }, random) =>
      strike(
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

/** A server is struck by one fault at a time. */
const struck = new WeakMap<Server, Promise<void>>();

function onServer(
  how: string,
  name: keyof Cluster['servers'],
  strike: (server: Server) => Promise<void>,
): Fault {
  return {
    name: `${how} ${name}`,
    strike({ servers: { [name]: server } }) {
      const over = (struck.get(server) ?? Promise.resolve()).then(() => strike(server));
      struck.set(server, over);
      return over;
    },
  };
}

const silence = (name: string, setting: string): Fault => ({
  name: `silence ${name}`,
  strike: async ({ proxies }) => proxies.get(setting)?.fallSilent(),
});

const badTool = (tool: string): Fault => ({
  name: `tool ${tool}`,
  strike({ doors, guilty }) {
    const messages = `/v1/apps/careless/users/u/sessions/s${guilty.size}/messages`;
    guilty.set(`${messages}/m`, tool);
    return insist(doors, messages, { id: 'm', text: `bad:${tool}:${guilty.size}` });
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
