import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chunk, cut, describe } from '../src/index.ts';

test('a cut never splits a surrogate pair', () => {
  expect(cut(`${'a'.repeat(99)}😀`, 100)).toBe('a'.repeat(99));
  expect(cut(`${'a'.repeat(98)}😀b`, 100)).toBe(`${'a'.repeat(98)}😀`);
});

test('chunks are short and well formed, and lose nothing but white space', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'é', '😀', ' ', '\n', '. '), size: 'large' });
  fc.assert(
    fc.property(text, fc.integer({ min: 2, max: 50 }), (whole, length) => {
      const chunks = chunk(whole, length);
      expect(chunks.every((piece) => piece.length <= length && piece.isWellFormed())).toBe(true);
      expect(chunks.join('').replace(/\s/g, '')).toBe(whole.replace(/\s/g, ''));
    }),
    { seed: 1 },
  );
});

test('a result is described with one line for each record', () => {
  const result = { total: 2, items: [{ name: 'a', sizes: [40, 41], note: null }, { name: 'b' }] };
  expect(describe(result)).toBe('total: 2\nname: a, sizes: 40, 41\nname: b');
});
