import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { EmbeddedPostgres } from '../src/database/pglite.ts';

test('a database that a crash left half made is made again, and a whole one is kept', async () => {
  const parent = mkdtempSync(join(tmpdir(), 'recado-test-'));
  onTestFinished(() => rmSync(parent, { recursive: true }));
  const folder = join(parent, 'postgres');
  mkdirSync(folder);
  writeFileSync(join(folder, 'PG_VERSION'), '');
  writeFileSync(`${folder}.unfinished`, '');

  const first = await EmbeddedPostgres.open(folder);
  expect(existsSync(`${folder}.unfinished`)).toBe(false);
  await first.pglite.exec('create table kept as select 1 as one');
  await first.close();

  const second = await EmbeddedPostgres.open(folder);
  expect((await second.pglite.query('select one from kept')).rows).toEqual([{ one: 1 }]);
  await second.close();
});
