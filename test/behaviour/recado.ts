import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { call, Deployment, say, unique } from '@recado/testing';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';

export const CONFIG = fileURLToPath(new URL('../fixtures/recado.config.mjs', import.meta.url));

/** A Recado for the enclosing `describe`. Each test also checks that Gemini would have refused no request. */
export function useRecado(mode, options = {}) {
  const recado = {
    runsIn({ id }) {
      const file = join(recado.deployment.folder, 'runs.jsonl');
      const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : [];
      return lines.map((line) => JSON.parse(line)).filter(({ sessionId }) => sessionId === id);
    },
    open: (gate) => writeFileSync(join(recado.deployment.folder, gate), ''),
  };

  beforeAll(async () => {
    const deployment = await Deployment.start(mode, { config: CONFIG, ...options });
    Object.assign(recado, { deployment, api: deployment.api, gemini: deployment.gemini });
  });
  afterEach(({ task }) => {
    if (task.result?.state === 'fail') console.error(recado.deployment.logs.slice(-4_000));
    recado.gemini.script = () => say('ok');
    recado.gemini.embedder = (vectors) => vectors;
    recado.gemini.asked.length = 0;
    expect(recado.gemini.refusals.splice(0)).toEqual([]);
  });
  afterAll(() => recado.deployment?.stop());
  return recado;
}

export function newSession({ app = 'shop', user = unique('user'), id = unique('session') } = {}) {
  const userPath = `/v1/apps/${encodeURIComponent(app)}/users/${encodeURIComponent(user)}`;
  return {
    app,
    user,
    id,
    userPath,
    memory: `${userPath}/memory`,
    path: `${userPath}/sessions/${encodeURIComponent(id)}`,
  };
}

/** A model that makes one call, and then answers. */
export const callsOnce =
  (name, args, answer = 'Pronto.') =>
  ({ results }) =>
    results.length === 0 ? call(name, args) : say(answer);

export const textEvent = (text, fields = {}) => ({
  id: unique('event'),
  author: 'user',
  timestamp: 1_760_000_000,
  content: { role: 'user', parts: [{ text }] },
  ...fields,
});

/** A model that makes the call that a message spells out, as `name {"args":1}`, and then says what it was told. */
export function obeys({ message, results }) {
  const [, name, args] = /^(\w+) (\{.*\})$/.exec(message) ?? [];
  return name && results.length === 0
    ? call(name, JSON.parse(args))
    : say(JSON.stringify(results.at(-1) ?? message));
}

export const order = (name, args = {}) => `${name} ${JSON.stringify(args)}`;

/** What the model was last shown, as one text. */
export const lastPrompt = ({ gemini }) => JSON.stringify(gemini.asked.at(-1).request.contents);
