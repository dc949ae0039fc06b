import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Deployment } from '@recado/testing';
import { expect, onTestFinished, test } from 'vitest';
import { swollenPdf } from '../../packages/readers/test/pdfs.ts';

test('knowledgeFiles follow the folder, and one that cannot be read keeps what it held', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'recado-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const write = (name, content) => writeFileSync(join(folder, name), content);
  cpSync(new URL('../fixtures/knowledge/guide.pdf', import.meta.url), join(folder, 'policies/guide.pdf'));
  write('policies/old.md', 'Smoking is allowed.');
  write('policies/spa.html', '<p>The sauna is free.');
  write(
    'recado.config.mjs',
    "export default { apps: { hotel: { instruction: '', knowledgeFiles: ['./policies/*'] } } }",
  );

  const deployment = await Deployment.start('embedded', { config: join(folder, 'recado.config.mjs') });
  onTestFinished(() => deployment.stop());
  async function found(word) {
    await deployment.api.settled();
    return (await deployment.api.search('/v1/apps/hotel/knowledge', word)).results;
  }
  const page = [
    { title: 'policies/guide.pdf, page 1', text: expect.stringContaining('House rules > Parking\n') },
  ];
  expect(await found('charger')).toMatchObject(page);
  expect(await found('smoking')).toMatchObject([{ docId: 'policies/old.md' }]);

  await deployment.kill('', 'SIGTERM');
  write('policies/guide.pdf', swollenPdf());
  write('policies/spa.html', '<p>The sauna costs ten.');
  rmSync(join(folder, 'policies/old.md'));
  await deployment.startMissing();

  expect(deployment.logs).toMatch(
    /policies\/guide.pdf: Reading it takes more than 1024 MiB of memory.* is kept/,
  );
  expect(await found('charger')).toMatchObject(page);
  expect(await found('sauna')).toMatchObject([{ text: 'The sauna costs ten.' }]);
  expect(await found('smoking')).toEqual([]);
});
