import { type ChildProcess, type ForkOptions, fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Stack } from '@recado/platform';

export interface Child {
  url: string;
  pid: number;
}

/** For a child that is written in TypeScript. */
export const THROUGH_JITI: ForkOptions = {
  cwd: fileURLToPath(new URL('.', import.meta.url)),
  execArgv: ['--import', 'jiti/register'],
};

/** A child says with its first message that it is ready. */
export const firstMessage = <Message>(child: ChildProcess): Promise<Message> =>
  new Promise((resolve, reject) => {
    child.once('message', resolve).once('error', reject);
    child.once('exit', (code) => reject(new Error(`${child.spawnargs.at(-1)} exited with ${code}`)));
  });

/** Starts a file that calls `listen`, with no setting but those given. */
export async function startChild(stack: Stack, file: URL, options: ForkOptions): Promise<Child> {
  const child = fork(file, { stdio: ['ignore', 'ignore', 'inherit', 'ipc'], ...options });
  stack.defer(() => child.kill('SIGKILL'));
  return { url: `http://127.0.0.1:${await firstMessage<number>(child)}`, pid: child.pid ?? 0 };
}

export const startModel = (stack: Stack, delayMs = 0): Promise<Child> =>
  startChild(stack, new URL('model.ts', import.meta.url), {
    ...THROUGH_JITI,
    env: { DELAY_MS: `${delayMs}` },
  });

export const modelSettings = (model: Child): NodeJS.ProcessEnv => ({
  GEMINI_API_KEY: 'stand-in',
  GOOGLE_GEMINI_BASE_URL: model.url,
});
