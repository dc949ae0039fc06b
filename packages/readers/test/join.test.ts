import { expect, test } from 'vitest';
import { joinEntries } from '../src/join.ts';

test('one entry is the document, and none is an error', () => {
  expect(joinEntries('a.md', [{ title: 'Spa', text: '# Spa' }])).toEqual({ title: 'Spa', text: '# Spa' });
  expect(() => joinEntries('a.md', [])).toThrow('nothing in it');
});

test("an entry's own headings go under its title, and code is left as it is", () => {
  const pages = [
    { title: 'a.pdf, page 1', text: '# Rates\n\n```\n# a comment\n```' },
    { title: 'Two\nlines?', text: 'Yes.' },
    { text: 'No title.' },
  ];
  expect(joinEntries('a.pdf', pages)).toEqual({
    title: 'a.pdf',
    text: '# page 1\n\n## Rates\n\n```\n# a comment\n```\n\n# Two lines?\n\nYes.\n\n# Entry 3\n\nNo title.',
  });
});

test('a question that is too long for a heading is kept whole', () => {
  const title = `${'why '.repeat(400)}not?`;
  expect(joinEntries('a.csv', [{ title, text: 'Because.' }]).text).toContain(`\n\n${title}\n\nBecause.`);
});
