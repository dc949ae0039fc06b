import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { SERVICES, type ServiceName } from '@recado/contracts';
import { findNode, launchServers } from '@recado/infra';
import type { Stack } from '@recado/platform';
import { RecadoProcess } from '@recado/testing';
import { type Child, modelSettings } from './children.ts';
import type { LatencyProxy } from './latency-proxy.ts';
import { drain, Load, type Round, type Shape } from './load.ts';

const CONFIG = fileURLToPath(new URL('recado.config.ts', import.meta.url));
const { BENCH_NODE, PROFILE_DIR } = process.env;
const PROFILING = PROFILE_DIR && {
  PROFILE_DIR,
  NODE_OPTIONS: `--import ${new URL('profiler.mjs', import.meta.url)}`,
};
const POLL_MS = 250;
const STUCK_MS = 120_000;

/** A system under test: Recado or one of its peers. */
export interface System {
  name: string;
  load: Load;
  pids: Record<string, number>;
  /** Finishes the background work that a round left, which would otherwise slow another system's round. */
  tidy?(round: Round): Promise<void>;
}

/** Recado as it is deployed: four real servers of its own, a process for each service, and default settings. */
export class Recado implements System {
  readonly name = 'Recado';
  readonly processes = {} as Record<ServiceName, RecadoProcess>;
  load!: Load;

  private constructor(
    private readonly stack: Stack,
    readonly settings: NodeJS.ProcessEnv,
  ) {}

  static async start(
    stack: Stack,
    model: Child,
    settings: NodeJS.ProcessEnv = {},
    latency?: LatencyProxy,
  ): Promise<Recado> {
    const { servers, settings: near } = await launchServers();
    const urls = (await latency?.apply(near)) ?? near;
    stack.defer(() => Promise.all(Object.values(servers).map((server) => server.remove())));
    const all = {
      ...urls,
      ...modelSettings(model),
      RECADO_CONFIG: CONFIG,
      PORT: '0',
      ...PROFILING,
      ...settings,
    };
    const recado = new Recado(stack, all);
    await Promise.all(SERVICES.map((service) => recado.serve(service)));
    return recado;
  }

  async serve(service: ServiceName): Promise<RecadoProcess> {
    const started = new RecadoProcess(['serve', service], this.settings, {
      node: BENCH_NODE ?? (await findNode()),
    });
    this.processes[service] = started;
    this.stack.defer(() => started.kill('SIGTERM'));
    const url = await started.ready();
    if (url) this.load = new Load(this.stack, url);
    return started;
  }

  get pids(): Record<string, number> {
    return Object.fromEntries(SERVICES.map((service) => [service, this.processes[service].child.pid ?? 0]));
  }

  async tidy({ sessions }: Round): Promise<void> {
    await drain(sessions, 8, (session) => this.load.request(`${session}/finish`, {}));
    await this.settled();
  }

  /** Waits until all accepted work is done, for as long as the backlog keeps shrinking. */
  async settled(): Promise<void> {
    let [least, since] = [Number.POSITIVE_INFINITY, Date.now()];
    while (Date.now() - since < STUCK_MS) {
      const { backlog, deadLetters } = await this.load.request<{
        backlog: number | null;
        deadLetters: number;
      }>('/v1/status');
      if (deadLetters > 0) throw new Error(`Recado has ${deadLetters} dead letters.`);
      if (backlog === 0) return;
      if (backlog !== null && backlog < least) [least, since] = [backlog, Date.now()];
      await sleep(POLL_MS);
    }
    throw new Error(`Recado's backlog is stuck at ${least}.`);
  }
}

export async function play(system: System, shape: Shape): Promise<Round> {
  const round = await system.load.round(shape);
  await system.tidy?.(round);
  return round;
}
