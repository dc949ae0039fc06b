import { readFileSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { SERVICES, type ServiceName } from '@recado/contracts';
import { launchServers, type Servers } from '@recado/infra';
import { Api, GeminiStandIn, RecadoProcess } from '@recado/testing';
import getPort from 'get-port';

/** One copy of a service, which is started again whenever it exits, as a supervisor would. */
export class Copy {
  process!: RecadoProcess;
  /** Exits that nobody caused, with the last of what the process said. */
  readonly crashes: string[] = [];
  #stopping = false;

  constructor(
    readonly service: ServiceName,
    private readonly settings: NodeJS.ProcessEnv,
  ) {}

  async start(): Promise<void> {
    while (!this.#stopping) {
      const started = new RecadoProcess(['serve', this.service], this.settings);
      this.process = started;
      // It gives up if a server is away for too long, which under chaos is no fault of its own.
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
    if (code) this.crashes.push(`${this.service} exited with ${code}: ${started.stderr.slice(-1_500)}`);
    await this.start();
  }

  async stop(): Promise<void> {
    this.#stopping = true;
    await this.process.kill();
  }
}

export interface Cluster {
  servers: Servers;
  copies: Copy[];
  /** One for each copy of ingest. */
  doors: Api[];
  gemini: GeminiStandIn;
  ledger: string;
  stop(): Promise<void>;
}

export interface Run {
  name: string;
  message: string;
  idempotencyKey: string;
  callbackId?: string;
}

/** Every run of a tool so far. */
export const ledgerOf = ({ ledger }: Cluster): Run[] =>
  readFileSync(ledger, 'utf8')
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));

/** The four real servers, and two copies of each service. */
export async function startCluster(): Promise<Cluster> {
  const { servers, settings: urls } = await launchServers();
  const gemini = await GeminiStandIn.start();
  const folder = await mkdtemp(join(tmpdir(), 'recado-chaos-'));
  const ledger = join(folder, 'ledger.jsonl');
  await writeFile(ledger, '');

  const config = fileURLToPath(new URL('recado.config.ts', import.meta.url));
  const settings = { ...urls, ...gemini.settings, RECADO_CONFIG: config, LEDGER: ledger, LOG_LEVEL: 'warn' };
  const ports = [await getPort({ host: '127.0.0.1' }), await getPort({ host: '127.0.0.1' })];
  const copies = SERVICES.flatMap((service) =>
    ports.map((port) => new Copy(service, { ...settings, PORT: `${port}` })),
  );
  await Promise.all(copies.map((copy) => copy.start()));

  return {
    servers,
    copies,
    doors: ports.map((port) => new Api(`http://127.0.0.1:${port}`)),
    gemini,
    ledger,
    async stop() {
      await Promise.all(copies.map((copy) => copy.stop()));
      gemini.close();
      await Promise.all(Object.values(servers).map((server) => server.remove()));
      await rm(folder, { recursive: true });
    },
  };
}
