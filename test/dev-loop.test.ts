import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Api, RecadoProcess, until } from '@recado/testing';
import { afterAll, beforeAll, expect, test } from 'vitest';

const folder = mkdtempSync(join(tmpdir(), 'recado-test-'));
let recado: RecadoProcess;
let api: Api;

const config = (more = '') => `
  import { words } from './words.mjs';
  export default { apps: { a: {
    instruction: '',
    knowledgeFiles: ['faq'],
    hooks: { beforeTurn: () => ({ reply: [words, process.env.FROM_FILE, process.env.FROM_BOTH].join(' ') }) },
    ${more}
  } } };`;

/** As editors do, so that no half of a file is ever read. */
function write(name, text) {
  writeFileSync(join(folder, 'draft'), text);
  renameSync(join(folder, 'draft'), join(folder, name));
}

/** Gives what Recado says of the change. */
async function change(name, text) {
  const [out, err] = [recado.stdout.length, recado.stderr.length];
  write(name, text);
  const said = () => recado.stdout.slice(out) + recado.stderr.slice(err);
  await until(`${name} is read`, () => /(Reloaded|Not reloaded).*\n/.test(said()));
  return said();
}

async function say() {
  const path = '/v1/apps/a/users/u/sessions/s/messages';
  const { id } = (await api.request('POST', path, { text: 'Hello' })).body;
  return (await api.get(`${path}/${id}?wait=60`)).reply?.text;
}

beforeAll(async () => {
  mkdirSync(join(folder, 'faq'));
  write('.env', '\ufeffFROM_FILE="file 1"\r\n  # A comment\r\nPORT=0\r\nFROM_BOTH=file\r\n');
  write('words.mjs', "export const words = 'one';");
  write('recado.config.ts', config());
  const settings = { FROM_BOTH: 'environment', DASHBOARD_PORT: '0', LOG_LEVEL: 'warn' };
  recado = new RecadoProcess(['dev'], settings, { cwd: folder });
  api = new Api(await recado.ready());
});
afterAll(async () => {
  await recado.kill();
  rmSync(folder, { recursive: true });
});

test('.env is read as Windows saves it, and followed, and the environment wins', async () => {
  expect(await say()).toBe('one file 1 environment');
  expect(await change('.env', 'FROM_FILE=file 2\nFROM_BOTH=file\nPORT=1')).toBe(
    'PORT changes only when "recado dev" is started again.\nReloaded after a change to .env\n',
  );
  expect(await say()).toBe('one file 2 environment');
});

test('a change to an imported module is followed, and every message that is sent meanwhile is answered', async () => {
  let isReloaded = false;
  const senders = ['s1', 's2', 's3'].map(async (session) => {
    const replies = [];
    for (let isLast = false; !isLast; ) {
      isLast = isReloaded;
      const path = `/v1/apps/a/users/u/sessions/${session}/messages?wait=60`;
      const { id } = (await api.request('POST', path, { text: 'Hello' })).body;
      const outcome = path.replace('?', `/${id}?`);
      replies.push(await until('it is answered', async () => (await api.get(outcome)).reply?.text));
    }
    return replies.map((text) => text.split(' ')[0]).join(' ');
  });
  expect(await change('words.mjs', "export const words = 'two';")).toContain('a change to words.mjs');
  isReloaded = true;
  for (const replies of await Promise.all(senders)) expect(replies).toMatch(/^(one )*(two )*two$/);
});

test('a config that is wrong is named, the last good one goes on, and its repair is followed', async () => {
  expect(await change('recado.config.ts', config("model: 'mistral/large'"))).toMatch(
    /^Not reloaded, so the last good config still runs. .*mistral\/large/,
  );
  expect(await change('words.mjs', 'export const =')).toMatch(/^Not reloaded.*words\.mjs:1/);
  expect(await change('words.mjs', "export { words } from './new.ts';")).toMatch(/^Not reloaded.*new\.ts/);
  expect(await change('new.ts', "export const words: string = 'three';")).toMatch(/^Not reloaded.*mistral/);
  expect(await say()).toMatch(/^two /);

  expect(await change('recado.config.ts', config())).toContain('Reloaded');
  expect(await say()).toMatch(/^three /);
});

test('a new knowledge file is taken in', async () => {
  expect(await change('faq/zoo.md', 'The zebra is fed at noon.')).toContain('a change to faq/zoo.md');
  await api.settled();
  expect((await api.get('/v1/apps/a/knowledge?q=zebra')).results).toHaveLength(1);
});

test('after its reloads it stops in good order', async () => {
  expect(await recado.kill('SIGTERM')).toBe(0);
});
