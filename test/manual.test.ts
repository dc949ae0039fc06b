import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { marked } from 'marked';
import { globSync } from 'tinyglobby';
import { expect, onTestFinished, test } from 'vitest';
import { loadConfig } from '../packages/cli/src/config/load.ts';

const root = fileURLToPath(new URL('..', import.meta.url));
const read = (path) => readFileSync(join(root, path), 'utf8');
const pages = globSync('**/*.md', { cwd: root, ignore: ['**/node_modules', 'dist'] });

function tokensOf(page, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(read(page)), (token) => {
    if (types.includes(token.type)) found.push({ page, ...token });
  });
  return found;
}

/** As GitHub makes them from the headings. */
const anchorsOf = (page) =>
  tokensOf(page, 'heading').map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );

function resolves({ page, href }) {
  const [path, anchor] = href.split('#');
  const target = path ? join(dirname(page), path) : page;
  return existsSync(join(root, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

test('every relative link leads to a file, and to a heading that it has', () => {
  const links = pages
    .flatMap((page) => tokensOf(page, 'link', 'image'))
    .filter(({ href }) => !URL.canParse(href));
  expect(links).not.toEqual([]);
  expect(links.filter((link) => !resolves(link)).map(({ page, href }) => `${page}: ${href}`)).toEqual([]);
});

test('every code block that names a file is that file', () => {
  const copies = pages
    .flatMap((page) => tokensOf(page, 'code'))
    .filter(({ lang }) => lang?.includes('file='));
  expect(copies).not.toEqual([]);
  for (const { page, lang, text } of copies)
    expect(`${text}\n`, `${page}: ${lang}`).toBe(read(lang.split('file=')[1]));
});

test('every whole config that needs no other package loads as the command would load it', async () => {
  const configs = pages
    .flatMap((page) => tokensOf(page, 'code'))
    .filter(({ lang, text }) => lang === 'ts' && /^import .*defineConfig/m.test(text))
    .filter(({ text }) => !/ from '(?!recado'|zod')/.test(text));
  expect(configs).not.toEqual([]);
  const folder = mkdtempSync(join(tmpdir(), 'recado-manual-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [at, { page, text }] of configs.entries()) {
    const file = join(folder, `${at}.ts`);
    writeFileSync(file, text);
    await expect(loadConfig(file), page).resolves.toHaveProperty('apps');
  }
});
