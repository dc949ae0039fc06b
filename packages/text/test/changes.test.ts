import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changedWords } from '../src/changes.ts';

test('changed words in a row are one stretch', () => {
  expect(
    changedWords('It comes next Friday, by post.', 'It comes this Monday, by post.').map(
      ({ value }) => value,
    ),
  ).toEqual(['It comes ', 'next Friday', 'this Monday', ', by post.']);
});

test('both texts can be read back from the stretches', () => {
  const text = fc
    .array(fc.constantFrom('a', 'b', 'cd', ' ', ' ', ',', '\n'))
    .map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(text, text, (before, after) => {
      const without = (kind) =>
        changedWords(before, after)
          .map((stretch) => (stretch[kind] ? '' : stretch.value))
          .join('');
      expect([without('added'), without('removed')]).toEqual([before, after]);
    }),
    { seed: 1 },
  );
});
