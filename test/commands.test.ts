import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { RecadoProcess } from '@recado/testing';
import { expect, onTestFinished, test } from 'vitest';

const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url), 'utf8');

async function run(args, cwd) {
  const recado = new RecadoProcess(args, {}, { cwd });
  return { code: await recado.exited, stdout: recado.stdout, stderr: recado.stderr };
}

function emptyFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'recado-init-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test("every command's help ends with an example of that command", async () => {
  const commands = [[]];
  for (const words of commands) {
    const { code, stdout } = await run([...words, '--help']);
    expect(code).toBe(0);
    expect(stdout.split('\nExample:\n')[1]).toContain(['recado', ...words].join(' '));

    const listed = stdout.split('\nCommands:\n')[1]?.split('\n\n')[0] ?? '';
    for (const [, name] of listed.matchAll(/^ {2}([\w-]+)/gm))
      if (name !== 'help') commands.push([...words, name]);
  }
  expect(commands).toEqual(expect.arrayContaining([['init'], ['knowledge', 'add']]));
});

test('init writes the starter config', async () => {
  const folder = emptyFolder();
  expect(await run(['init'], folder)).toMatchObject({ code: 0, stderr: '' });
  expect(readFileSync(join(folder, 'recado.config.ts'), 'utf8')).toBe(
    read('examples/starter/recado.config.ts'),
  );
});

test.each(['recado.config.ts', 'recado.config.mjs'])('init neither replaces nor hides a %s', async (name) => {
  const folder = emptyFolder();
  writeFileSync(join(folder, name), 'mine');
  expect(await run(['init'], folder)).toMatchObject({ code: 1, stderr: expect.stringContaining(name) });
  expect(readdirSync(folder)).toEqual([name]);
  expect(readFileSync(join(folder, name), 'utf8')).toBe('mine');
});

test.each([
  ['docs/install.md', 'examples/starter/recado.config.ts'],
  ['docs/client.md', 'examples/starter/client.ts'],
  ['docs/openai.md', 'examples/shop/openai.ts'],
])('%s shows %s as it is', (page, example) => {
  expect(read(page)).toContain(read(example));
});
