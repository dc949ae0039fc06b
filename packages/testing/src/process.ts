import { type ChildProcess, spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const BIN = fileURLToPath(new URL('../../../dist/recado.js', import.meta.url));

/** The built `recado` command, in a process of its own and with no setting but those given. */
export class RecadoProcess {
  stdout = '';
  stderr = '';
  /** Resolves with the exit code. */
  readonly exited: Promise<number | null>;
  readonly child: ChildProcess;

  constructor(
    args: string[],
    settings: NodeJS.ProcessEnv,
    {
      cwd,
      input,
      bin = BIN,
      node = process.execPath,
    }: Partial<Record<'cwd' | 'input' | 'bin' | 'node', string>> = {},
  ) {
    const child = spawn(node, [bin, ...args], {
      cwd,
      env: { PATH: process.env.PATH, ...settings },
    });
    child.stdin.end(input);
    child.stdout.setEncoding('utf8').on('data', (text) => {
      this.stdout += text;
    });
    child.stderr.setEncoding('utf8').on('data', (text) => {
      this.stderr += text;
    });
    const killWithUs = (): boolean => child.kill('SIGKILL');
    process.setMaxListeners(0).on('exit', killWithUs);
    this.exited = new Promise<number | null>((resolve) => child.on('close', resolve)).finally(() =>
      process.off('exit', killWithUs),
    );
    this.child = child;
  }

  /** Resolves with the API's URL, if this process serves it. */
  ready(): Promise<string | undefined> {
    return new Promise((resolve, reject) => {
      const look = (): void => {
        const line = /Recado is ready(?: at (http[^\s,]+))?,/.exec(this.stdout);
        if (line) resolve(line[1]);
      };
      look();
      this.child.stdout?.on('data', look);
      this.exited.then((code) => reject(new Error(`recado exited with ${code}:\n${this.stderr}`)));
    });
  }

  kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<number | null> {
    this.child.kill(signal);
    return this.exited;
  }
}
