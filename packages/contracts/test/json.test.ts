import { arbitrary } from '@recado/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalJson, decodeJson, encodeJson, exchangesOf, keyOf } from '../src/index.ts';

const throughUtf8 = (text) => Buffer.from(text).toString();

test('any event survives the codec and UTF-8, and its text holds no NUL', () => {
  fc.assert(
    fc.property(arbitrary.event, (event) => {
      const text = encodeJson(event);
      expect(text).not.toContain('\0');
      expect(decodeJson(throughUtf8(text))).toEqual(event);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('an integer of any size keeps its digits, beside any text', () => {
  fc.assert(
    fc.property(fc.bigInt(), arbitrary.text, (integer, text) => {
      const json = `{"text":${JSON.stringify(text)},"ids":[${integer},1e+21,0.12345678901234568]}`;
      expect(encodeJson(decodeJson(json))).toBe(json);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('bytes are written as base64', () => {
  expect(encodeJson({ a: Buffer.from([0, 255]), b: new Uint8Array([0, 255]) })).toBe(
    '{"a":"AP8=","b":"AP8="}',
  );
});

test('canonical JSON does not depend on the order of keys', () => {
  expect(canonicalJson({ b: [{ d: 1, c: 2 }], a: null })).toBe('{"a":null,"b":[{"c":2,"d":1}]}');
});

test('keys are stable, and keep their parts apart', () => {
  expect(keyOf('user', 'shop', 'ana')).toBe('5f17cb6c91be21059727620c1346c99a');
  expect(keyOf('a', 'bc')).not.toBe(keyOf('ab', 'c'));
});

test('a reused call id is paired with its own response, and a missing id by name', () => {
  const event = (part) => ({ content: { parts: [part] } });
  const log = [
    event({ functionCall: { id: 'x', name: 'a' } }),
    event({ functionResponse: { id: 'x', name: 'a', response: 1 } }),
    event({ functionCall: { id: 'x', name: 'a' } }),
    event({ functionCall: { name: 'b' } }),
    event({ functionResponse: { name: 'b', response: 3 } }),
    event({ functionResponse: { id: 'x', name: 'a', response: 2 } }),
    event({ functionResponse: { id: 'orphan', name: 'a', response: 4 } }),
  ];
  expect(exchangesOf(log).map(({ response }) => response.response)).toEqual([1, 2, 3]);
});
