import { expect, test } from 'vitest';
import { timeOf } from '../src/commands/time.ts';

const NOW = Date.parse('2026-03-08T12:00:00Z');

test.each([
  ['90s', '2026-03-08T11:58:30.000Z'],
  ['1.5h', '2026-03-08T10:30:00.000Z'],
  ['7d', '2026-03-01T12:00:00.000Z'],
  ['99999999999d', '1970-01-01T00:00:00.000Z'],
  ['2026-03-01', '2026-03-01T00:00:00.000Z'],
  ['2026-03-01T09:00:00-03:00', '2026-03-01T12:00:00.000Z'],
])('reads %s', (text, time) => {
  expect(timeOf(text, NOW)).toBe(time);
});

test.each(['', '2', '-2h', 'yesterday', '03/01/2026', '2026-02-30'])('refuses "%s"', (text) => {
  expect(() => timeOf(text, NOW)).toThrow('is neither a time');
});
