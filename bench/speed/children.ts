import { type ForkOptions, fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Stack } from '@recado/platform';

export interface Child {
  url: string;
  pid: number;
}

/** Starts a file that calls `listen`, with no setting but those given. */
export function startChild(stack: Stack, file: URL, options: ForkOptions): Promise<Child> {
  const child = fork(fileURLToPath(file), { stdio: ['ignore', 'ignore', 'inherit', 'ipc'], ...options });
  stack.defer(() => child.kill('SIGKILL'));
  return new Promise((resolve, reject) => {
    child.once('message', (port) => resolve({ url: `http://127.0.0.1:${port}`, pid: child.pid ?? 0 }));
    child.once('error', reject).once('exit', (code) => reject(new Error(`${file} exited with ${code}`)));
  });
}

export function startModel(stack: Stack, delayMs = 0): Promise<Child> {
  return startChild(stack, new URL('model.ts', import.meta.url), {
    cwd: fileURLToPath(new URL('.', import.meta.url)),
    execArgv: ['--import', 'jiti/register'],
    env: { DELAY_MS: `${delayMs}` },
  });
}

export const modelSettings = (model: Child): NodeJS.ProcessEnv => ({
  GEMINI_API_KEY: 'stand-in',
  GOOGLE_GEMINI_BASE_URL: model.url,
});
