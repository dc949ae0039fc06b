import { expect, test } from 'vitest';
import { isLooping } from '../src/turn/calls/loop-guard.ts';

/** "A1 B1" is a call of A with result 1, then a call of B with result 1. */
const exchanges = (story) =>
  story.split(' ').map(([name, result]) => ({ call: { name }, response: { response: { result } } }));

test.each([
  ['A1 A1', false],
  ['A1 A1 A1', true],
  ['A1 B1 A1', false],
  ['A1 B1 A1 B1', true],
  ['C1 A1 B1 D1 A1 B1 D1', true],
  ['A1 A2 A3 A4', false],
  ['A1 B1 A2 B1 A3 B1 A4 B1', false],
])('%s is a loop: %s', (story, expected) => {
  expect(isLooping(exchanges(story))).toBe(expected);
});

test('arguments are compared by value, not by spelling', () => {
  const spellings = [{ a: 1, b: 2 }, { b: 2, a: 1 }, '{"a":1,"b":2}'];
  const withArgs = (args) => ({ call: { name: 'A', args }, response: { response: {} } });
  expect(isLooping(spellings.map(withArgs))).toBe(true);
  expect(isLooping([{ a: 1 }, { a: 2 }, { a: 3 }].map(withArgs))).toBe(false);
});
