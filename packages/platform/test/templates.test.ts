import { arbitrary } from '@recado/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { SecretKeys } from '../src/apps/secrets.ts';
import { fillIn, takeOut, unknownPaths } from '../src/apps/settings.ts';
import { Templates } from '../src/apps/templates.ts';

const secret = z.string().meta({ secret: true });
const keys = new SecretKeys(['a key']);
const templateOf = (settings, app = () => ({})) => new Templates({ one: { settings, app } }, z.any(), keys);
const described = (settings) => templateOf(settings).descriptions.get('one');

const Tree = z.object({
  token: secret,
  get branches() {
    return z.array(Tree);
  },
});

test.each([
  ['a field', secret, 'it'],
  ['an optional field', secret.optional(), 'it'],
  ['a field that may be null', secret.nullable(), 'it'],
  ['a field that is changed as it is read', secret.transform((text) => text.trim()), 'it'],
  ['a field with a rule after its mark', secret.min(3), 'it'],
  ['a field of an object', z.object({ token: secret, open: z.string() }).optional(), 'it.token'],
  ['a whole object', z.object({ token: z.string() }).meta({ secret: true }), 'it'],
  ['a list', z.array(z.object({ token: secret })), 'it'],
  ['a record', z.record(z.string(), secret), 'it'],
  ['a union', z.union([z.number(), z.object({ token: secret })]), 'it'],
  ["an object's other keys", z.object({ open: z.string() }).catchall(secret), 'it'],
  ['a schema that contains itself', Tree, 'it'],
])('a secret is found in %s', (_name, it, path) => {
  expect(described(z.object({ it, name: z.string() })).secretPaths).toEqual([path]);
});

test.each([
  ['a record', z.record(z.string(), secret)],
  ['a union', z.union([z.object({ token: secret }), z.object({})])],
  ['an object whose other keys are secret', z.object({}).catchall(secret)],
  ['secret as a whole', z.object({ token: z.string() }).meta({ secret: true })],
])('settings that are %s stop the start, since their secrets have no names', (_name, settings) => {
  expect(() => described(settings)).toThrow('The settings of the template "one" must be a z.object');
});

test('a mistyped name is found at any depth', () => {
  const { schema } = described(z.object({ doctors: z.array(z.object({ name: z.string() })) }));
  expect(unknownPaths(schema, { doctor: [], doctors: [{ name: 'A' }, { nmae: 'B' }] })).toEqual([
    'doctor',
    'doctors.1.nmae',
  ]);
});

test('what is taken out of settings is gone from them, and fills them in again', () => {
  const value = fc.jsonValue().filter((one) => one !== null);
  const settings = fc.record(
    { a: value, b: fc.record({ c: value, d: value }, { requiredKeys: [] }) },
    { requiredKeys: [], noNullPrototype: true },
  );
  fc.assert(
    fc.property(settings, fc.subarray(['a', 'b.c', 'b.d']), (given, paths) => {
      const { taken, rest } = takeOut(given, paths);
      expect(takeOut(rest, paths).taken).toEqual({});
      expect(fillIn(rest, taken)).toEqual(given);
    }),
    { seed: 26 },
  );
});

test('secrets open under a later list of keys, for their own app alone', () => {
  fc.assert(
    fc.property(arbitrary.text, (token) => {
      const sealed = keys.seal('clinic', { token });
      expect(new SecretKeys(['a new key', 'a key']).open('clinic', sealed)).toEqual({ token });
      expect(() => keys.open('another', sealed)).toThrow();
      expect(() => new SecretKeys(['a new key']).open('clinic', sealed)).toThrow('RECADO_SECRET_KEY lacks');
    }),
    { seed: 26 },
  );
});

test("a template's error does not repeat a secret", async () => {
  const templates = templateOf(z.object({ token: secret }), ({ token }) => {
    throw new Error(`Cannot use ${token}`);
  });
  const stored = { template: 'one', settings: {}, secrets: keys.seal('clinic', { token: 'tk-123' }) };
  await expect(templates.open('clinic', stored, () => {})).rejects.toThrow(/^Cannot use \[secret\]$/);
});
