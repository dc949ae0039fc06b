import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { natsServer, provision, redisServer, type Server, vectorDatabase } from '@recado/infra';
import { Api, unique } from './api.ts';
import { GeminiStandIn } from './gemini/server.ts';
import { RecadoProcess } from './process.ts';
import { hasServers, sharedServers } from './shared-servers.ts';

export type Mode = 'embedded' | 'one Postgres' | 'real servers';

export const MODES: Mode[] = hasServers ? ['embedded', 'real servers'] : ['embedded'];

export interface DeploymentOptions {
  config: string;
  settings?: NodeJS.ProcessEnv;
  /** On real servers: the services of each process. By default each has its own, and reports does not run. */
  processes?: string[][];
  memoryOn?: 'mysql' | 'postgres';
  /** Gives the settings of servers that the test has set up itself. */
  urls?(): Promise<NodeJS.ProcessEnv>;
  /** The `recado` command of another build. */
  bin?: string;
  /** Replaces these of production's timings, which `packages/platform/src/work/timing.ts` lists. */
  timing?: Record<string, number>;
  /** Lets `gemini.bySession` work. Traces cannot be exported then. */
  scriptsBySession?: boolean;
}

const APART = [['ingest'], ['agent'], ['memory'], ['embedding']];
const SESSION_HEADER = new URL('gemini/session-header.mjs', import.meta.url);
const MIGRATED = fileURLToPath(new URL('../../../dist/migrated-postgres.tgz', import.meta.url));

/** A whole Recado for one test file: real processes, a Gemini stand-in, and storage that nobody else uses. */
export class Deployment {
  readonly api: Api;
  /** What the next processes run, if not this checkout's build. */
  bin?: string;
  /** By their services, joined with spaces. */
  readonly processes = new Map<string, RecadoProcess>();

  private constructor(
    readonly mode: Mode,
    readonly gemini: GeminiStandIn,
    readonly folder: string,
    readonly settings: NodeJS.ProcessEnv,
    /** On real servers: its own NATS and Redis, which a test may kill or empty. */
    readonly servers: { nats?: Server; redis?: Server },
    private readonly groups: string[][],
  ) {
    this.api = new Api('', settings.RECADO_API_KEYS?.split(',')[0]);
  }

  static async start(mode: Mode, options: DeploymentOptions): Promise<Deployment> {
    const gemini = await GeminiStandIn.start();
    const folder = await mkdtemp(join(tmpdir(), 'recado-test-'));
    const { urls, ...servers } = await serversFor(mode, options);
    const settings = {
      ...gemini.settings,
      ...urls,
      RECADO_CONFIG: options.config,
      RECADO_DATA_DIR: join(folder, 'data'),
      SCRATCH: folder,
      PORT: '0',
      DASHBOARD_PORT: '0',
      // Far from UTC, so that a time that leans on the zone shows.
      TZ: 'America/Sao_Paulo',
      RECADO_TEST_TIMING: Object.entries(options.timing ?? {})
        .map((pair) => pair.join('='))
        .join(),
      ...(options.scriptsBySession && { NODE_OPTIONS: `--import ${SESSION_HEADER}` }),
      ...options.settings,
    };
    if (mode === 'embedded' && !options.bin) await unpackMigrated(join(folder, 'data/postgres'));
    const groups = mode === 'real servers' ? (options.processes ?? APART) : [APART.flat()];
    const deployment = new Deployment(mode, gemini, folder, settings, servers, groups);
    deployment.bin = options.bin;
    await deployment.startMissing();
    return deployment;
  }

  /** Starts every process that is not running. */
  async startMissing(): Promise<void> {
    const missing = this.groups.filter((group) => !this.processes.has(group.join(' ')));
    await Promise.all(
      missing.map(async (group) => {
        const args = {
          embedded: ['dev'],
          'one Postgres': ['serve', 'all'],
          'real servers': ['serve', ...group],
        };
        const recado = new RecadoProcess(args[this.mode], this.settings, { bin: this.bin });
        this.processes.set(group.join(' '), recado);
        this.api.url = (await recado.ready()) ?? this.api.url;
      }),
    );
  }

  /** Signals the process that runs a service, or every process, and waits for the exit. */
  async kill(service = '', signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    const chosen = [...this.processes].filter(([services]) => services.includes(service));
    for (const [services] of chosen) this.processes.delete(services);
    await Promise.all(chosen.map(([, recado]) => recado.kill(signal)));
  }

  /** All that the running processes have logged. */
  get logs(): string {
    return [...this.processes.values()].map(({ stdout, stderr }) => stdout + stderr).join('');
  }

  async stop(): Promise<void> {
    await this.kill();
    this.gemini.close();
    await Promise.all([this.servers.nats?.remove(), this.servers.redis?.remove()]);
    await rm(this.folder, { recursive: true, force: true });
  }
}

/** It saves a third of a start. `test/start-up.test.ts` and `test/dev-loop.test.ts` begin with no data folder. */
async function unpackMigrated(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  await promisify(execFile)('tar', ['-xzf', MIGRATED, '-C', folder]);
}

async function serversFor(
  mode: Mode,
  { memoryOn, urls, bin }: DeploymentOptions,
): Promise<{ urls: NodeJS.ProcessEnv; nats?: Server; redis?: Server }> {
  if (urls || mode === 'embedded') return { urls: (await urls?.()) ?? {} };
  const { programs, postgres, mysql } = sharedServers();
  if (mode === 'one Postgres')
    return { urls: { DATABASE_URL: await vectorDatabase(postgres, unique('test')) } };

  const [nats, redis, databases] = await Promise.all([
    natsServer(programs),
    redisServer(programs),
    provision({ postgres, mysql: memoryOn === 'postgres' ? undefined : mysql }, unique('test')),
  ]);
  // The first release cannot log in to MySQL with a password otherwise.
  if (bin && memoryOn !== 'postgres') databases.MEMORY_DATABASE_URL += '?allowPublicKeyRetrieval=true';
  return {
    nats,
    redis,
    urls: {
      ...databases,
      NATS_URL: `nats://127.0.0.1:${nats.port}`,
      REDIS_URL: `redis://127.0.0.1:${redis.port}`,
    },
  };
}
