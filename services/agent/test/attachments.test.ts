import { arbitrary } from '@recado/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { attachmentsIn, MAX_ATTACHED_BYTES } from '../src/prompt/attachments.ts';
import { buildContents } from '../src/prompt/contents.ts';
import { attachmentTokens, base64Size } from '../src/prompt/tokens.ts';

const model = { name: 'gemini', accepts: (mimeType) => mimeType === 'image/png' };
const said = (author, ...parts) => ({ author, content: { parts } });
const turn = (...parts) => [said('user', ...parts), said('shop', { text: 'ok' })];
const ofSize = (mimeType, bytes, letter = 'A') => ({
  inlineData: { mimeType, data: letter.repeat((bytes * 4) / 3) },
});
const photo = (letter) => ofSize('image/png', 3_000_000, letter);
const lettersIn = (contents) =>
  attachmentsIn(contents)
    .map(({ inlineData }) => inlineData.data[0])
    .join('');
const first = turn({ text: 'I am Ana' });

test('a message with four photos of 3 MB is shown whole, and the next prompt still has the history', () => {
  const log = [...first, ...turn(...[...'abcd'].map(photo)), said('user', { text: 'And?' })];
  expect(lettersIn(buildContents(log.slice(0, 3), 32_000, model))).toBe('abcd');

  const next = buildContents(log, 32_000, model);
  expect([next[0].parts, lettersIn(next)]).toEqual([[{ text: 'I am Ana' }], 'cd']);
  expect(next[2].parts[0].text).toMatch(/image\/png, left out/);
});

test('thirty photos sent singly push out no words, and the newest stay within the limit on bytes', () => {
  const log = [
    ...first,
    ...Array(29)
      .fill(turn(photo('a')))
      .flat(),
    said('user', photo('b')),
  ];
  const contents = buildContents(log, 32_000, model);

  expect([contents[0].parts, lettersIn(contents)]).toEqual([[{ text: 'I am Ana' }], 'ab']);
  expect(attachmentsIn(contents).reduce((sum, part) => sum + base64Size(part), 0)).toBeLessThan(
    MAX_ATTACHED_BYTES,
  );
});

test('small images get the tokens that words leave', () => {
  const log = [
    ...first,
    ...[...'abc'].flatMap((letter) => turn(ofSize('image/png', 300, letter))),
    said('user', { text: 'And?' }),
  ];
  const shown = [200, 2_000, 4_000].map((budget) => buildContents(log, budget, model));

  expect(shown.map(lettersIn)).toEqual(['', 'c', 'abc']);
  expect(shown.map((contents) => contents.length)).toEqual([9, 9, 9]);
});

test("a tool's images count toward the limit, and its result says which are not shown", () => {
  const content = [
    ...[...'abc'].map((letter) => ({ type: 'image', ...photo(letter).inlineData })),
    { type: 'resource', resource: { uri: 'a:b', mimeType: 'application/zip', blob: 'AAEC' } },
  ];
  const log = [
    said('user', { text: 'Show me' }),
    said('shop', { functionCall: { id: 'c', name: 'look' } }),
    said('shop', { functionResponse: { id: 'c', name: 'look', response: { output: 'Rooms', content } } }),
  ];
  const contents = buildContents(log, 100, model);

  expect(lettersIn(contents)).toBe('bc');
  expect(contents[2].parts[0].functionResponse.response).toMatchObject({
    output: 'Rooms',
    notShown: [expect.stringMatching(/zip, which you cannot read/), expect.stringMatching(/png, left out/)],
  });
});

test('an image costs the same at any size, and a recording costs by its length', () => {
  expect(attachmentTokens(photo('a'))).toBe(attachmentTokens(ofSize('image/png', 30_000)));
  expect(attachmentTokens(ofSize('audio/ogg', 60 * 4_000))).toBe(60 * 32);
});

test('whether a model reads attachments changes no word of its prompt', () => {
  const words = (contents) =>
    contents.map(({ parts }) => parts.filter(({ text }) => text && !text.startsWith('[An attachment')));
  fc.assert(
    fc.property(fc.array(arbitrary.event, { maxLength: 25, size: 'max' }), fc.nat(3_000), (log, budget) => {
      expect(words(buildContents(log, budget, model))).toEqual(
        words(buildContents(log, budget, { ...model, accepts: () => false })),
      );
    }),
    { seed: 1 },
  );
});
