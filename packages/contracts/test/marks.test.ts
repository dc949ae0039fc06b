import { expect, test } from 'vitest';
import { marked, marksOf, withoutMark } from '../src/marks.ts';

const event = (recado) => ({ id: 'e', author: 'shop', timestamp: 1, customMetadata: { ticket: 7, recado } });

test('a malformed or unknown mark is left out, and the others are read', () => {
  const recado = { parentCall: 'c', usage: 'much', status: 5, briefing: null, constructor: 1, later: true };
  expect(marksOf(event(recado))).toEqual({ parentCall: 'c' });
  for (const other of [undefined, null, 'marks', ['marks']]) expect(marksOf(event(other))).toEqual({});
});

test('marks that are unknown survive when others are added or removed', () => {
  const before = event({ later: 1, time: 'noon', awaits: { kind: 'approval', id: 'w', later: 2 } });
  const after = withoutMark(marked(before, { attempt: 2, error: undefined }), 'time');
  expect(after.customMetadata).toStrictEqual({
    ticket: 7,
    recado: { later: 1, awaits: { kind: 'approval', id: 'w', later: 2 }, attempt: 2 },
  });
  expect(marksOf(before).time).toBe('noon');
});

test('copies of an event share one parse', () => {
  const original = event({ model: 'm' });
  expect(marksOf({ ...original })).toBe(marksOf(original));
});
