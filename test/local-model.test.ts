// The real model runs only when LOCAL_MODEL_PACKAGES names a node_modules that has its package: see .ci/local-model.
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Deployment, RecadoProcess, until } from '@recado/testing';
import { expect, onTestFinished, test } from 'vitest';
import { run } from './behaviour/command.ts';
import { newSession, textEvent } from './behaviour/recado.ts';

const { LOCAL_MODEL_PACKAGES, HF_HOME, HF_ENDPOINT, NODE_EXTRA_CA_CERTS } = process.env;
const MODEL = 'local/Xenova/all-MiniLM-L6-v2';
const RERANKER = 'local/cross-encoder/ms-marco-MiniLM-L6-v2';

function configFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'recado-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const config = join(folder, 'recado.config.mjs');
  const choose = (embedding, transcription) =>
    writeFileSync(
      config,
      `export default ${JSON.stringify({ apps: { shop: { instruction: 'Help.', transcription } }, embedding })}`,
    );
  return { folder, config, choose };
}

function isInstalled() {
  try {
    return Boolean(createRequire(import.meta.url).resolve('@huggingface/transformers'));
  } catch {
    return false;
  }
}

test.skipIf(isInstalled())('without the package, a local model says how to install it', async () => {
  const { folder, choose } = configFolder();
  choose({ model: MODEL });
  const recado = new RecadoProcess(['dev'], {}, { cwd: folder });
  expect(await recado.exited).toBe(1);
  expect(recado.stderr).toContain('run: npm install --ignore-scripts @huggingface/transformers');
});

test.runIf(LOCAL_MODEL_PACKAGES)(
  'a change to a local model re-embeds, and then finds by meaning; a reranker lifts the answer',
  async () => {
    const { folder, config, choose } = configFolder();
    symlinkSync(LOCAL_MODEL_PACKAGES, join(folder, 'node_modules'));
    choose({});
    const settings = { HF_HOME, HF_ENDPOINT, NODE_EXTRA_CA_CERTS };
    const deployment = await Deployment.start('embedded', { config, settings });
    onTestFinished(() => deployment.stop());
    const { api } = deployment;
    const { memory } = newSession();
    const said = ['My puppy chewed the sofa', 'The invoice is overdue', 'We fly to Lisbon in spring'];
    for (const text of said) await api.request('POST', memory, { id: text, events: [textEvent(text)] });
    await api.settled();
    const texts = async (query) => (await api.search(memory, query)).memories.map(({ text }) => text);
    expect(await texts('dog')).toEqual([]);

    async function restartWith(embedding) {
      await deployment.kill('', 'SIGTERM');
      choose(embedding);
      await deployment.startMissing();
    }
    await restartWith({ model: MODEL });
    expect(await texts('invoice')).toEqual([said[1]]);
    await until('all is re-embedded', async () => !(await api.get('/v1/status')).vectors.outdated);
    expect((await api.get('/v1/status')).vectors).toEqual({ real: 3, fallback: 0 });
    expect(await texts('dog')).toEqual([said[0]]);
    expect(await texts('unpaid bill')).toEqual([said[1]]);
    expect(await texts('How do volcanoes form?')).toEqual([]);

    const [echo, answer] = ['I wonder how many people live in Berlin', 'Berlin has 3.5 million inhabitants'];
    for (const text of [echo, answer])
      await api.request('POST', memory, { id: text, events: [textEvent(text)] });
    await api.settled();
    const lead = async () => {
      const { memories } = await api.search(memory, 'population of Berlin');
      const scoreOf = (wanted) => memories.find(({ text }) => text === wanted).score;
      return scoreOf(answer) / scoreOf(echo);
    };
    const before = await lead();
    await restartWith({ model: MODEL, reranker: RERANKER });
    expect(await lead()).toBeGreaterThan(1.2 * before);
  },
  600_000,
);

// The note was made with espeak-ng and opusenc. It says: "Hello. I would like a room with a view of the garden, please."
test.runIf(LOCAL_MODEL_PACKAGES)(
  'Whisper writes down a voice note while other turns go on, refuses what it cannot read, and passes the doctor',
  async () => {
    const { folder, config, choose } = configFolder();
    symlinkSync(LOCAL_MODEL_PACKAGES, join(folder, 'node_modules'));
    choose({}, { model: 'local/Xenova/whisper-tiny' });
    const settings = { HF_HOME, HF_ENDPOINT, NODE_EXTRA_CA_CERTS };
    const deployment = await Deployment.start('embedded', { config, settings });
    onTestFinished(() => deployment.stop());
    const { api, gemini } = deployment;
    const note = readFileSync(new URL('fixtures/voice-note.ogg', import.meta.url));
    const send = ({ path }, bytes) =>
      api.request('POST', `${path}/messages?wait=300`, {
        parts: [{ inlineData: { mimeType: 'audio/ogg; codecs=opus', data: bytes.toString('base64') } }],
      });

    // More than the model queues, so that some must rest.
    const speakers = Array.from({ length: 6 }, () => newSession());
    const answers = Promise.all(speakers.map((speaker) => send(speaker, note)));
    await until('the first is heard', () => gemini.asked.length > 0, 300_000);
    await api.say(newSession().path, 'typed');
    await answers;
    const heard = gemini.asked.map(({ message }) => message);
    expect(heard.at(-1)).not.toBe('typed');
    expect(heard.filter((words) => /view of the garden/i.test(words))).toHaveLength(6);
    await api.finish(speakers[0].path);
    expect((await api.search(speakers[0].memory, 'garden')).memories[0].text).toMatch(/view of the garden/i);

    expect((await send(newSession(), Buffer.from('RIFF, and no Opus'))).body.status).toBe('answered');
    expect((await api.get('/v1/status')).problems).toMatchObject([
      { detail: expect.stringContaining('only Opus in Ogg') },
    ]);
    expect((await run(deployment, ['doctor'])).stdout).toContain('ok    apps.shop.transcription');
  },
  600_000,
);
