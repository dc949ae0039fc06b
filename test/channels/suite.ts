// Runs the suite of `recado/testing` on a deployment, for the built-in channels side by side.
import { call, say } from '@recado/testing';
import pg from 'pg';
import { test } from 'vitest';
import { SuiteModel } from '../../packages/cli/src/testing/channels/app.ts';
import { CASES, casesFor } from '../../packages/cli/src/testing/channels/cases.ts';
import { Scene } from '../../packages/cli/src/testing/channels/scene.ts';
import { partsIn } from './parts.ts';
import { ADMIN_KEY } from './post.ts';

/**
 * The cases that an embedded deployment runs too. What a channel does in the others is the same in every mode, and
 * `channelSuite` plays them on the embedded database for SMS, Telegram and the Chat SDK's adapters.
 */
const ALSO_EMBEDDED = /^(forged|once)$|restart$/;
/** These share one restart, which takes seconds. */
const RESTARTS = CASES.filter(({ id }) => id.endsWith('restart'));

export function suiteTests(recado, mode, drivers) {
  const all = Object.entries(drivers).map(([title, driver]) => ({ title, driver, own: casesFor(driver) }));
  const playsOf = (one) =>
    all
      .filter(({ driver, own }) => own.includes(one) && !driver.lacks?.includes(one.id))
      .map((play) => ({ ...play, one }));
  const nameOf = (one) =>
    `${one.name} (${playsOf(one)
      .map(({ title }) => title)
      .join(', ')})`;

  for (const cases of [...CASES.filter((one) => !RESTARTS.includes(one)).map((one) => [one]), RESTARTS]) {
    if (mode === 'embedded' && !ALSO_EMBEDDED.test(cases[0].id)) continue;
    test(cases.map(nameOf).join('; '), () => playOn(recado, cases.flatMap(playsOf)));
  }
}

async function playOn(recado, plays) {
  if (plays.length === 0) throw new Error('No built-in channel has the parts for this case');
  const [model, group] = [new SuiteModel(), new Group(plays.length)];
  recado.gemini.script = (asked) => answerWith(model, asked);
  const hostOf = ({ app }) => ({
    get url() {
      return recado.api.url;
    },
    app,
    model,
    patienceMs: 60_000,
    keyFor: (path) => (path.startsWith('/v1/admin/') ? ADMIN_KEY : recado.api.key),
    async restart(whileDown) {
      await group.together(() => recado.deployment.kill('ingest'));
      whileDown();
      await group.together(() => recado.deployment.startMissing());
    },
    runSql: (statement) => group.together(() => runSql(recado, statement)),
  });
  const faults = [];
  await Promise.all(
    plays.map(({ one, title, driver }) =>
      Scene.play(one, hostOf(driver), driver)
        .catch((error) => faults.push(`${title}, ${one.id}: ${error.stack}`))
        .finally(() => group.leave()),
    ),
  );
  if (faults.length > 0) throw new Error(faults.join('\n\n'));
}

async function answerWith(model, asked) {
  const shown = partsIn(asked)
    .filter((parts) => !parts[0]?.functionResponse)
    .map((parts) => ({
      texts: parts.flatMap(({ text }) => text ?? []),
      files: parts.flatMap(({ inlineData: file }) =>
        file ? { mimeType: file.mimeType, bytes: Buffer.from(file.data, 'base64') } : [],
      ),
    }));
  const answer = await model.answer({ ...asked, shown, prompt: JSON.stringify(asked.request) });
  return typeof answer === 'string' ? say(answer) : call(answer.tool, answer.args);
}

async function runSql({ deployment }, statement) {
  const client = new pg.Client(deployment.settings.INGEST_DATABASE_URL);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

/** Cases that share a deployment. What strikes them all is done once, when each that still runs has asked for it. */
class Group {
  #waiting = [];
  #act;

  constructor(private running: number) {}

  together(act) {
    this.#act = act;
    return new Promise((resolve) => {
      this.#waiting.push(resolve);
      this.#actIfReady();
    });
  }

  leave() {
    this.running--;
    this.#actIfReady();
  }

  #actIfReady() {
    if (this.running === 0 || this.#waiting.length < this.running) return;
    const done = this.#act();
    for (const resolve of this.#waiting.splice(0)) resolve(done);
  }
}
