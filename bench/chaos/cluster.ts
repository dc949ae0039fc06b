import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { SERVICES, type ServiceName } from '@recado/contracts';
import { launchServers, type Server, type Servers } from '@recado/infra';
import { Api, GeminiStandIn, RecadoProcess } from '@recado/testing';
import getPort from 'get-port';
import type { Disruption } from './check-results.ts';
import { Ledger } from './ledger.ts';
import { type Proxies, startProxies } from './proxies.ts';
import { UnrulyWhatsApp } from './whatsapp.ts';

/** The exit code with which a bad tool ends its process. */
const TOOL_EXIT_CODE = 7;
const RESTART_PAUSE_MS = 500;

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
    private readonly disruptions: Disruption[],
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
      if (started.stderr.includes('heap out of memory')) this.#noteCrash(started);
      await sleep(200);
    }
  }

  async #supervise(started: RecadoProcess): Promise<void> {
    const code = await started.exited;
    const { pid = 0, signalCode } = started.child;
    this.disruptions.push({ who: pid, from: Date.now(), to: Date.now() });
    // A process whose heap is full aborts, which gives a signal and no code.
    const isByFault = signalCode
      ? ['SIGKILL', 'SIGTERM'].includes(signalCode)
      : [0, TOOL_EXIT_CODE].includes(code ?? 0);
    if (!isByFault) this.#noteCrash(started);
    await this.start();
  }

  #noteCrash({ child, stderr }: RecadoProcess): void {
    const reason = /FATAL ERROR.*/.exec(stderr)?.[0] ?? stderr.slice(-1_500);
    this.crashes.push(`${this.service} exited with ${child.signalCode ?? child.exitCode}: ${reason}`);
  }

  async stop(): Promise<void> {
    this.#stopping = true;
    await this.process.kill();
  }

  resume(): Promise<void> {
    this.#stopping = false;
    return this.start();
  }
}

export interface Cluster {
  servers: Servers;
  proxies: Proxies;
  copies: Copy[];
  /** One for each copy of ingest. */
  apis: Api[];
  gemini: GeminiStandIn;
  whatsapp: UnrulyWhatsApp;
  ledger: Ledger;
  disruptions: Disruption[];
  /** For each message that calls a bad tool: its API path, and the tool's name. */
  badToolMessages: Map<string, string>;
  stop(): Promise<void>;
}

interface ClusterOptions {
  /** Caps each process's heap. */
  heapMb?: number;
  /** The longest that a tool takes. */
  toolMs?: number;
}

/** A server's own crash is one more fault for Recado to outlive. It is started again, as a supervisor would. */
function restartAfterCrash(name: string, server: Server): void {
  server.onCrash = async (output) => {
    console.log(`${name} crashed by itself, and is started again. The end of its output:\n${output}`);
    await sleep(RESTART_PAUSE_MS);
    // A start that fails is another crash, and so is tried again.
    await server.start().catch(() => {});
  };
}

/** The four real servers, and two copies of each service. */
export async function startCluster({ heapMb, toolMs = 0 }: ClusterOptions = {}): Promise<Cluster> {
  const { servers, settings: direct } = await launchServers();
  for (const [name, server] of Object.entries(servers)) restartAfterCrash(name, server);
  const proxies = await startProxies(direct);
  const gemini = await GeminiStandIn.start();
  gemini.keepsRequests = false;
  const ports = [await getPort({ host: '127.0.0.1' }), await getPort({ host: '127.0.0.1' })];
  const apis = ports.map((port) => new Api(`http://127.0.0.1:${port}`));
  const whatsapp = await new UnrulyWhatsApp(apis).listen();
  const folder = await mkdtemp(join(tmpdir(), 'recado-chaos-'));
  const ledger = new Ledger(join(folder, 'ledger.jsonl'));
  await writeFile(ledger.file, '');

  const config = fileURLToPath(new URL('recado.config.ts', import.meta.url));
  const settings = {
    ...proxies.urls,
    ...gemini.settings,
    ...whatsapp.settings,
    RECADO_CONFIG: config,
    LEDGER: ledger.file,
    TOOL_MS: `${toolMs}`,
    NODE_OPTIONS: heapMb ? `--max-old-space-size=${heapMb}` : '',
    TOOL_EXIT_CODE: `${TOOL_EXIT_CODE}`,
    LOG_LEVEL: 'warn',
  };
  const disruptions: Disruption[] = [];
  const copies = SERVICES.flatMap((service) =>
    ports.map((port) => new Copy(service, { ...settings, PORT: `${port}` }, disruptions)),
  );
  await Promise.all(copies.map((copy) => copy.start()));

  return {
    servers,
    proxies,
    copies,
    apis,
    gemini,
    whatsapp,
    ledger,
    disruptions,
    badToolMessages: new Map(),
    async stop() {
      await Promise.all(copies.map((copy) => copy.stop()));
      for (const server of [gemini, whatsapp, proxies]) server.close();
      await Promise.all(Object.values(servers).map((server) => server.remove()));
      await rm(folder, { recursive: true });
    },
  };
}
