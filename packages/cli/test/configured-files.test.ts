import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readConfiguredFiles } from '../src/files/configured.ts';

function folderOf(files) {
  const folder = mkdtempSync(join(tmpdir(), 'recado-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

const FILES = ['Terms (2027) [new].md', 'policies/a.md', 'policies/eu/b.TXT'];

test.each([
  [['./policies/*.md'], [FILES[1]]],
  [['policies', './policies/a.md'], FILES.slice(1)],
  [['./policies/'], FILES.slice(1)],
  [['**/*.{md,TXT}'], FILES],
  [[FILES[0]], [FILES[0]]],
])('%j stands for %j', async (entries, ids) => {
  const others = ['policies/.draft.md', 'policies/node_modules/a/README.md'];
  const folder = folderOf(Object.fromEntries([...FILES, ...others].map((name) => [name, 'Text.'])));
  const { documents, warnings } = await readConfiguredFiles(entries, folder);
  expect({ documents, warnings }).toEqual({
    documents: ids.map((id) => ({ id, text: 'Text.' })),
    warnings: [],
  });
});

test('what cannot be read is named, and told from what was taken away', async () => {
  const folder = folderOf({
    'docs/faq.csv': 'question,answer\n"Open',
    'docs/good.md': 'Text.',
    'docs/a.png': '',
  });
  symlinkSync('nowhere', join(folder, 'docs/link.md'));
  const { documents, warnings, isUnread } = await readConfiguredFiles(
    ['docs/*', 'gone.md', 'unmounted/*.md', '*.pdf'],
    folder,
  );

  expect(documents.map(({ id }) => id)).toEqual(['docs/good.md']);
  const kept = ['docs/faq.csv#0123456789ab', 'docs/link.md', 'gone.md', 'unmounted/a.md'];
  expect([...kept, 'docs/deleted.md', 'docs/faq.csv.md', 'returns'].filter(isUnread)).toEqual(kept);
  expect(warnings.map((warning) => warning.split(':')[0])).toEqual([
    'docs/link.md',
    'docs/*',
    'gone.md',
    'unmounted',
    '*.pdf',
    'docs/faq.csv',
  ]);
});
