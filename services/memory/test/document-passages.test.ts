import { expect, test } from 'vitest';
import { passagesOfDocument } from '../src/knowledge/passages.ts';

const filler = (count) => Array.from({ length: count }, (_, n) => `Dish ${n} is fresh.`).join(' ');

test('a chunk far from its heading carries its path of headings', () => {
  const text = `# Guide\n\n## Meals\n\n### Breakfast\n\n${filler(120)} Until 10.\n\n## Pool\n\nHeated.`;
  const passages = passagesOfDocument({ title: 'Guide', text });
  expect(passages.at(-1)).toBe('Guide > Pool\nHeated.');
  expect(passages.at(-2)).toMatch(/^Guide > Meals > Breakfast\n.*Until 10\.$/);
  expect(passages).toHaveLength(3);
});

test.each([
  ['Guide\r\n=====\r\n\r\nPool\r\n----\r\nHeated.', ['Guide > Pool\nHeated.']],
  ['Intro.\n## C# ##\nYes.', ['Intro.', 'C#\nYes.']],
  [
    '## Closed in May\n## Pool\nHeated.\n### Ask first',
    ['Closed in May', 'Pool\nHeated.', 'Pool > Ask first'],
  ],
  ['# Setup\n```sh\n# no heading\n```\n#tag', ['Setup\n```sh\n# no heading\n```\n#tag']],
  ['One\ntwo\n---\n\n- three\n---', ['One\ntwo\n---\n\n- three\n---']],
  [
    'Fees:\n\n| a   | b |\n|:----|--|\n| 1   | 2 |\n\nPaid daily.',
    ['Fees:\n\n| a | b |\n|:---|--|\n| 1 | 2 |\n\nPaid daily.'],
  ],
  [`Logo: ${'QUJD'.repeat(200)}`, ['Logo: [bytes]']],
])('%j', (text, passages) => expect(passagesOfDocument({ text })).toEqual(passages));

test.each([
  ['| Room | Low | High |\n| --- | --- | --- |', (n) => `| Room ${n} | ${200 + n}.00 | ${400 + n}.00 |`],
  ['Room | Low | High\n-|-|-', (n) => `Room ${n} | ${200 + n}.00 | ${400 + n}.00`],
])('each chunk of a table repeats %j, and holds whole rows', (header, row) => {
  const rows = Array.from({ length: 120 }, (_, n) => row(n));
  const opening = `Hotel > Rates\n${header}\n`;
  const passages = passagesOfDocument({ title: 'Hotel', text: `## Rates\n${header}\n${rows.join('\n')}` });
  expect(passages.length).toBeGreaterThan(2);
  expect(passages.filter((passage) => !passage.startsWith(opening))).toEqual([]);
  expect(passages.flatMap((passage) => passage.slice(opening.length).split('\n'))).toEqual(rows);
});

test('a row longer than a passage is cut, under its header', () => {
  const passages = passagesOfDocument({ text: `| Day | Menu |\n|-|-|\n| Monday | ${filler(120)} Soup. |` });
  expect(passages.at(-1)).toMatch(/^\| Day \| Menu \|\n.*Soup/s);
  expect(Math.max(...passages.map(({ length }) => length))).toBeLessThanOrEqual(1_200);
});
