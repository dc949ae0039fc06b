import { AsyncLocalStorage } from 'node:async_hooks';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { call, Deployment, say, unique } from '@recado/testing';
import { afterAll, afterEach, aroundEach, beforeAll, expect } from 'vitest';

export const CONFIG = fileURLToPath(new URL('../fixtures/recado.config.mjs', import.meta.url));

/**
 * Shorter pauses. Sweeping more often costs more CPU time than it saves in waiting. The lease stays as long as in
 * production, since a short one can run out on a busy machine. A hand-off that one test leaves is no problem in another.
 */
const QUICK = { sweepMs: 1_000, graceMs: 500, retryMs: 100, gapMs: 4_000, handoffMs: 3_600_000 };

/** For a file whose tests wait until the lease of a killed process runs out. */
export const SHORT_LEASE = { leaseMs: 4_000 };

/** In a concurrent test: its own model, and the function that hands a session to that model. */
const ownModel = new AsyncLocalStorage();

/**
 * A Recado for the enclosing `describe`. Each test also checks that Gemini would have refused no request.
 *
 * In a plain test, `recado.gemini` is the deployment's stand-in. In a `test.concurrent`, which needs the option
 * `scriptsBySession`, it has a `script` and an `asked` for only the sessions that the test has from `newSession`.
 */
export function useRecado(mode, options = {}) {
  const recado = {
    get gemini() {
      return ownModel.getStore()?.model ?? recado.deployment.gemini;
    },
    runsIn({ id }) {
      const file = join(recado.deployment.folder, 'runs.jsonl');
      const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : [];
      return lines.map((line) => JSON.parse(line)).filter(({ sessionId }) => sessionId === id);
    },
    open: (gate) => writeFileSync(join(recado.deployment.folder, gate), ''),
  };

  beforeAll(async () => {
    const timing = { ...QUICK, ...options.timing };
    const deployment = await Deployment.start(mode, { config: CONFIG, ...options, timing });
    Object.assign(recado, { deployment, api: deployment.api });
  });
  aroundEach((runTest, { task }) => {
    if (!task.concurrent) return runTest();
    if (!options.scriptsBySession) throw new Error('A concurrent test needs the option `scriptsBySession`');
    return withOwnModel(recado.deployment.gemini, runTest);
  });
  afterEach(({ task }) => {
    const { gemini, logs } = recado.deployment;
    if (task.result?.state === 'fail') console.error(logs.slice(-4_000));
    gemini.script = () => say('ok');
    gemini.embedder = (vectors) => vectors;
    gemini.asked.length = 0;
    expect(gemini.refusals.splice(0)).toEqual([]);
  });
  afterAll(() => recado.deployment?.stop());
  return recado;
}

async function withOwnModel(gemini, runTest) {
  // Sealed, so that setting what all tests share, such as `embedder`, throws.
  const model = Object.seal({ script: () => say('ok'), asked: [] });
  // The stand-in calls a script from outside the test, and a script may itself read `recado.gemini`.
  const scripted = { asked: model.asked, script: (asked) => ownModel.run(own, () => model.script(asked)) };
  const own = { model, addSession: (id) => gemini.bySession.set(id, scripted) };
  await ownModel.run(own, runTest);
  for (const [id, its] of gemini.bySession) if (its === scripted) gemini.bySession.delete(id);
}

export function newSession({ app = 'shop', user = unique('user'), id = unique('session') } = {}) {
  ownModel.getStore()?.addSession(id);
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
