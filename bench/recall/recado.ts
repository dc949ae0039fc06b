// A Recado of the benchmark's own, reached only through its public API.
import { fileURLToPath } from 'node:url';
import { type Api, Deployment, type DeploymentOptions, type Mode, until } from '@recado/testing';
import type { Subject } from './data-sets.ts';

const CONFIG = fileURLToPath(new URL('recado.config.mjs', import.meta.url));
/** What a local model needs to find its package and its weights. */
const PASSED_ON = /^(NODE_PATH|NODE_EXTRA_CA_CERTS|HF_.*)$/;
export const APP = 'bench';
export const TIMEOUT_MS = 30 * 60_000;

export async function withRecado<T>(
  mode: Mode,
  { embedding, memoryOn, bin }: { embedding: object } & Pick<DeploymentOptions, 'memoryOn' | 'bin'>,
  use: (deployment: Deployment) => Promise<T>,
): Promise<T> {
  const passedOn = Object.entries(process.env).filter(([name]) => PASSED_ON.test(name));
  const settings = {
    ...Object.fromEntries(passedOn),
    BENCH_EMBEDDING: JSON.stringify(embedding),
    LOG_LEVEL: 'warn',
  };
  const deployment = await Deployment.start(mode, { config: CONFIG, settings, memoryOn, bin });
  return use(deployment).finally(() => deployment.stop());
}

export const memoryPath = (user: string): string =>
  `/v1/apps/${APP}/users/${encodeURIComponent(user)}/memory`;

export async function remember(
  api: Api,
  { user, sessions }: Pick<Subject, 'user' | 'sessions'>,
): Promise<void> {
  for (const { id, entries } of sessions) {
    const events = entries.map(({ text, ...event }) => ({
      ...event,
      content: { role: 'user', parts: [{ text }] },
    }));
    const answer = await api.request('POST', memoryPath(user), { id, events });
    if (answer.status !== 202) throw new Error(`Importing ${id} gave ${answer.status}: ${answer.text}`);
  }
}

export async function settle(api: Api): Promise<void> {
  const { deadLetters } = await until(
    'the backlog is worked off',
    async () => {
      const status = await api.get('/v1/status');
      if (status.backlog === 0) return status;
      await new Promise((resolve) => setTimeout(resolve, 500));
    },
    TIMEOUT_MS,
  );
  if (deadLetters > 0) throw new Error(`${deadLetters} facts could not be processed.`);
}
