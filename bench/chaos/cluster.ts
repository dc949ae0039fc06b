import { readFileSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { SERVICES, type ServiceName } from '@recado/contracts';
import { launchServers, type Servers } from '@recado/infra';
import { Api, GeminiStandIn, RecadoProcess, TcpProxy } from '@recado/testing';
import getPort from 'get-port';

/** The exit code with which a bad tool ends its process. */
const TOOL_EXIT_CODE = 7;

/** One copy of a service, which is started again whenever it exits, as a supervisor would. */
export class Copy {
  process!: RecadoProcess;
  /** Exits that no fault caused, each with the end of the process's standard error. */
  readonly crashes: string[] = [];
  /** Every process started for this copy, kept for its log. */
  readonly processes: RecadoProcess[] = [];
  #stopping = false;

  constructor(
    readonly service: ServiceName,
    private readonly settings: NodeJS.ProcessEnv,
  ) {}

  async start(): Promise<void> {
    while (!this.#stopping) {
      const started = new RecadoProcess(['serve', this.service], this.settings);
      this.process = started;
      this.processes.push(started);
      // A process exits if a server stays down too long at its start. Under chaos that is expected, so start it again.
      if (
        await started.ready().then(
          () => true,
          () => false,
        )
      )
        return void this.#supervise(started);
      await sleep(200);
    }
  }

  async #supervise(started: RecadoProcess): Promise<void> {
    const code = await started.exited;
    if (code && code !== TOOL_EXIT_CODE)
      this.crashes.push(`${this.service} exited with ${code}: ${started.stderr.slice(-1_500)}`);
    await this.start();
  }

  async stop(): Promise<void> {
    this.#stopping = true;
    await this.process.kill();
  }
}

export interface Cluster {
  servers: Servers;
  /** The proxy in front of each server, by the setting that holds its address. */
  proxies: Map<string, TcpProxy>;
  copies: Copy[];
  /** One for each copy of ingest. */
  apis: Api[];
  gemini: GeminiStandIn;
  ledger: string;
  /** For each message that calls a bad tool: its API path, and the tool's name. */
  badToolMessages: Map<string, string>;
  stop(): Promise<void>;
}

export interface Run {
  name: string;
  message: string;
  idempotencyKey: string;
  callbackId?: string;
}

export const readLedger = ({ ledger }: Cluster): Run[] =>
  readFileSync(ledger, 'utf8')
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));

/** The four real servers, and two copies of each service. */
export async function startCluster(): Promise<Cluster> {
  const { servers, settings: direct } = await launchServers();
  const proxies = new Map<string, TcpProxy>();
  for (const [name, url] of Object.entries(direct)) proxies.set(name, await TcpProxy.before(String(url)));
  const urls = Object.fromEntries([...proxies].map(([name, { url }]) => [name, url]));
  const gemini = await GeminiStandIn.start();
  const folder = await mkdtemp(join(tmpdir(), 'recado-chaos-'));
  const ledger = join(folder, 'ledger.jsonl');
  await writeFile(ledger, '');

  const config = fileURLToPath(new URL('recado.config.ts', import.meta.url));
  const settings = {
    ...urls,
    ...gemini.settings,
    RECADO_CONFIG: config,
    LEDGER: ledger,
    TOOL_EXIT_CODE: `${TOOL_EXIT_CODE}`,
    LOG_LEVEL: 'warn',
  };
  const ports = [await getPort({ host: '127.0.0.1' }), await getPort({ host: '127.0.0.1' })];
  const copies = SERVICES.flatMap((service) =>
    ports.map((port) => new Copy(service, { ...settings, PORT: `${port}` })),
  );
  await Promise.all(copies.map((copy) => copy.start()));

  return {
    servers,
    proxies,
    copies,
    apis: ports.map((port) => new Api(`http://127.0.0.1:${port}`)),
    gemini,
    ledger,
    badToolMessages: new Map(),
    async stop() {
      await Promise.all(copies.map((copy) => copy.stop()));
      for (const server of [gemini, ...proxies.values()]) server.close();
      await Promise.all(Object.values(servers).map((server) => server.remove()));
      await rm(folder, { recursive: true });
    },
  };
}
