import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { type Problem, SERVICES, type ServiceName } from '@recado/contracts';
import { findNode, launchPostgres, launchServers } from '@recado/infra';
import type { Stack } from '@recado/platform';
import { RecadoProcess } from '@recado/testing';
import getPort from 'get-port';
import { type Child, modelSettings } from './children.ts';
import type { LatencyProxy } from './latency-proxy.ts';
import { drain, Load, type Round, type Shape } from './load.ts';

const CONFIG = fileURLToPath(new URL('recado.config.ts', import.meta.url));
const { BENCH_NODE, PROFILE_DIR } = process.env;
const PROFILER = new URL('profiler.mjs', import.meta.url);
const POLL_MS = 250;
export const STUCK_MS = 120_000;

/** A system under test: Recado or one of its peers. */
export interface System {
  name: string;
  load: Load;
  pids: Record<string, number>;
  /** The addresses of its SQL databases, with no proxy between. */
  databases: string[];
  /** Finishes the background work that a round left, which would otherwise slow another system's round. */
  tidy?(round: Round): Promise<void>;
}

/** `all` is `serve all` on one Postgres. `workers` is a process for each service, on four servers. */
export const COMPOSITIONS = { all: 'serve all', workers: 'separate workers' };
export type Composition = keyof typeof COMPOSITIONS;
type ProcessName = ServiceName | 'all';

export interface Setup {
  composition?: Composition;
  /** Caps each process's heap. */
  heapMb?: number;
  settings?: NodeJS.ProcessEnv;
  latency?: LatencyProxy;
}

export interface Status {
  backlog: number | null;
  deadLetters: number;
  problems: Problem[];
}

/** Recado as it is deployed, with servers of its own and default settings. A process that crashes is started again. */
export class Recado implements System {
  readonly name: string;
  readonly load: Load;
  crashes = 0;
  readonly #latest = new Map<ProcessName, RecadoProcess>();
  readonly #started: RecadoProcess[] = [];

  private constructor(
    private readonly stack: Stack,
    composition: Composition,
    readonly settings: NodeJS.ProcessEnv,
    readonly databases: string[],
  ) {
    this.name = `Recado, ${COMPOSITIONS[composition]}`;
    this.load = new Load(stack, `http://127.0.0.1:${settings.PORT}`);
  }

  static async start(stack: Stack, model: Child, setup: Setup = {}): Promise<Recado> {
    const { composition = 'workers', heapMb, latency } = setup;
    const { servers, settings: near } = await (composition === 'all' ? launchPostgres() : launchServers());
    const urls = (await latency?.apply(near)) ?? near;
    stack.defer(() => Promise.all(Object.values(servers).map((server) => server.remove())));
    const nodeOptions = [heapMb && `--max-old-space-size=${heapMb}`, PROFILE_DIR && `--import ${PROFILER}`];
    const settings = {
      ...urls,
      ...modelSettings(model),
      RECADO_CONFIG: CONFIG,
      PORT: `${await getPort({ host: '127.0.0.1' })}`,
      DASHBOARD_PORT: '0',
      PROFILE_DIR,
      NODE_OPTIONS: nodeOptions.filter(Boolean).join(' '),
      ...setup.settings,
    };
    const databases = Object.values(near).filter((url) => /^(postgres|mysql)/.test(url));
    const recado = new Recado(stack, composition, settings, databases);
    const names: readonly ProcessName[] = composition === 'all' ? ['all'] : SERVICES;
    await Promise.all(names.map((name) => recado.serve(name)));
    return recado;
  }

  async serve(name: ProcessName): Promise<void> {
    const started = new RecadoProcess(['serve', name], this.settings, {
      node: BENCH_NODE ?? (await findNode()),
    });
    this.#latest.set(name, started);
    this.#started.push(started);
    this.stack.defer(() => started.kill('SIGTERM'));
    await started.ready();
    void this.#restartAfterCrash(name, started);
  }

  async #restartAfterCrash(name: ProcessName, running: RecadoProcess): Promise<void> {
    await running.exited;
    if (running.child.killed) return;
    this.crashes++;
    const reason = /FATAL ERROR.*/.exec(running.stderr)?.[0] ?? running.stderr.slice(-500);
    console.log(`serve ${name} crashed, and is started again: ${reason}`);
    await this.serve(name);
  }

  async stop(name: ProcessName): Promise<void> {
    await this.#latest.get(name)?.kill('SIGTERM');
  }

  /** Replaces every process with a new one, whose code V8 has not yet optimised. */
  async restart(): Promise<void> {
    const names = [...this.#latest.keys()];
    await Promise.all(names.map((name) => this.stop(name)));
    await Promise.all(names.map((name) => this.serve(name)));
  }

  get pids(): Record<string, number> {
    return Object.fromEntries([...this.#latest].map(([name, { child }]) => [name, child.pid ?? 0]));
  }

  get recallsDropped(): number {
    const logs = this.#started.map(({ stdout, stderr }) => stdout + stderr).join('');
    return logs.split('goes on without memory').length - 1;
  }

  status(): Promise<Status> {
    return this.load.request('/v1/status');
  }

  async tidy({ sessions }: Round): Promise<void> {
    await drain(sessions, 8, (session) => this.load.request(`${session}/finish`, {}));
    await this.settled();
  }

  /** Waits until all accepted work is done, for as long as the backlog keeps shrinking. */
  async settled(): Promise<void> {
    let [least, since] = [Number.POSITIVE_INFINITY, Date.now()];
    while (Date.now() - since < STUCK_MS) {
      const { backlog, deadLetters } = await this.status();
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
