import { expect, test } from 'vitest';
import { readFact, UnknownFact, writeFact } from '../src/index.ts';

const ref = { app: 'shop', user: 'ana', session: 's', generation: 0, seq: 3 };
const message = { ...ref, messageId: 'm', parts: [{ text: 'oi' }], receivedAt: 1 };
const reply = { ...ref, messageId: 'm', endedAt: 1, channel: 'slack', address: {} };
const outcome = { status: 'answered', reply: { text: 'Olá' } };

test.each([
  ['message.received', message, { name: 'input.accepted', data: { ...message, kind: 'message' } }],
  ['finish.requested', ref, { name: 'input.accepted', data: { ...ref, kind: 'finish' } }],
  ['handback.requested', ref, { name: 'input.accepted', data: { ...ref, kind: 'handback' } }],
  ['reply.due', { ...reply, outcome }, { name: 'reply.due', data: { ...reply, outcome, text: 'Olá' } }],
])('%s of version 1 is read in its present form', (type, data, present) => {
  expect(readFact({ type, version: 1, payload: JSON.stringify(data) })).toEqual(present);
});

test.each([
  ['input.accepted', { ...ref, kind: 'handoff' }],
  ['reply.due', { ...reply, text: 'Um momento' }],
])('%s is written in its present version', (name, data) => {
  const stored = writeFact(name, data);
  expect([stored.type, stored.version, readFact(stored)]).toEqual([name, 2, { name, data }]);
});

test('a later version, or a name that is not known, is not guessed at', () => {
  expect(() => readFact({ type: 'reply.due', version: 3, payload: '{}' })).toThrow(UnknownFact);
  expect(() => readFact({ type: 'constructor', version: 1, payload: '{}' })).toThrow(UnknownFact);
});
