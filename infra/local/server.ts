import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chown, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import getPort from 'get-port';

type Command = [program: string, ...args: string[]];

interface Recipe {
  name: string;
  /** Run once, on the empty folder. */
  prepare?(folder: string): Command;
  /** Files to write into the folder before each start, by name. Only the server's user can read them. */
  files?(port: number): Record<string, string>;
  run(folder: string, port: number): Command;
  /** What the server prints when it takes connections. */
  ready: RegExp;
  /** A signal that stops the server and all its children at once. */
  killSignal?: NodeJS.Signals;
}

/** Postgres and MySQL refuse to run as root. */
const IDENTITY = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;

/** A real server on a free loopback port, with its data in a scratch folder. It can be killed and started again. */
export class Server {
  #process?: ChildProcess;
  /** Called with the end of its output, if the server exits without having been killed from here. */
  onCrash?: (output: string) => void;

  private constructor(
    private readonly recipe: Recipe,
    readonly folder: string,
    readonly port: number,
  ) {}

  static async launch(recipe: Recipe): Promise<Server> {
    const folder = await mkdtemp(join(tmpdir(), `recado-${recipe.name}-`));
    if (IDENTITY) await chown(folder, IDENTITY.uid, IDENTITY.gid);
    const server = new Server(recipe, folder, await getPort({ host: '127.0.0.1' }));
    await server.start();
    return server;
  }

  async start(): Promise<void> {
    const { prepare, files, run, ready } = this.recipe;
    if (prepare && (await readdir(this.folder)).length === 0) await this.#spawn(prepare(this.folder));
    for (const [name, content] of Object.entries(files?.(this.port) ?? {})) {
      await writeFile(join(this.folder, name), content, { mode: 0o600 });
      if (IDENTITY) await chown(join(this.folder, name), IDENTITY.uid, IDENTITY.gid);
    }
    await this.#spawn(run(this.folder, this.port), ready);
  }

  /** By default as in a crash: the server gets no chance to tidy up. */
  async kill(signal: NodeJS.Signals = this.recipe.killSignal ?? 'SIGKILL'): Promise<void> {
    const running = this.#process;
    if (running?.kill(signal)) await once(running, 'exit');
  }

  /** Kills the server, and starts it again with all its data gone. */
  async empty(): Promise<void> {
    await this.kill();
    for (const name of await readdir(this.folder)) await rm(join(this.folder, name), { recursive: true });
    await this.start();
  }

  async remove(): Promise<void> {
    await this.kill();
    await rm(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }

  /** Resolves when the command prints `ready`, or without one when it succeeds. */
  #spawn([program, ...args]: Command, ready?: RegExp): Promise<void> {
    const child = spawn(program, args, { ...IDENTITY, cwd: this.folder, stdio: ['ignore', 'pipe', 'pipe'] });
    const killWithUs = (): boolean => child.kill(this.recipe.killSignal ?? 'SIGKILL');
    process.setMaxListeners(0).on('exit', killWithUs);
    this.#process = child;

    return new Promise((resolve, reject) => {
      let output = '';
      const read = (chunk: Buffer): void => {
        output = output.slice(-4_000) + chunk;
        if (ready?.test(output)) resolve();
      };
      child.stdout.on('data', read);
      child.stderr.on('data', read);
      child.on('error', reject).on('close', (code) => {
        process.off('exit', killWithUs);
        if (ready && !child.killed) this.onCrash?.(output);
        if (code === 0 && !ready) resolve();
        else reject(new Error(`${this.recipe.name} stopped with code ${code}:\n${output}`));
      });
    });
  }
}
