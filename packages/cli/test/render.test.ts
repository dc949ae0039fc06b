import { expect, test } from 'vitest';
import { question } from '../src/terminal/render.ts';

test("an approval's question shows the characters that a terminal would hide or obey", () => {
  expect(question({ tool: 'pay', args: { account: '\u202e43\u200b21\u009b' } })).toContain(
    'Approve pay {"account":"\\u202e43\\u200b21\\u009b"}?',
  );
});
