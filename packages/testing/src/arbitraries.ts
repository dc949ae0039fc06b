// Generators for property-based tests. They lean toward what breaks stores and prompts.
import fc, { type Arbitrary } from 'fast-check';

type Fields = Record<string, unknown>;

const AWKWARD = [
  '\0',
  '\ud83d',
  '\udc00',
  '😀',
  '"',
  '\\',
  '\\u0000',
  '\n',
  ' ',
  '\ufeff',
  'ê',
  '鞋',
  '12345678901234567890',
  "'",
];

export const text: Arbitrary<string> = fc.string({
  unit: fc.oneof(
    fc.constantFrom(...AWKWARD),
    fc.string({ unit: 'grapheme-ascii', minLength: 1, maxLength: 1 }),
  ),
});

const key = fc.oneof(text, fc.constantFrom('__proto__', 'constructor', 'snake_case', 'camelCase', 'toJSON'));
const number = fc.double({ noNaN: true, noDefaultInfinity: true }).filter((value) => !Object.is(value, -0));

export const { object } = fc.letrec<{ value: unknown; object: Fields }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    text,
    number,
    fc.boolean(),
    fc.constant(null),
    fc.array(tie('value'), { maxLength: 3 }),
    tie('object'),
  ),
  object: fc.array(fc.tuple(key, tie('value')), { maxLength: 3 }).map(Object.fromEntries),
}));

const bytes = fc
  .tuple(fc.uint8Array(), fc.constantFrom('base64', 'base64url'))
  .map(([data, alphabet]) => Buffer.from(data).toString(alphabet));
const some = (fields: Record<string, Arbitrary<unknown>>, requiredKeys: string[] = []): Arbitrary<Fields> =>
  fc.record(fields, { requiredKeys, noNullPrototype: true });

/** Few ids and names, so that they often collide, and sometimes match. */
const named = {
  id: fc.constantFrom('a', 'b', 'adk-1', ''),
  name: fc.constantFrom('search', 'order', 'not a name!'),
};
const anyShape = fc.oneof({ weight: 3, arbitrary: object }, text, fc.constant(null), fc.constant([1, 2]));
const extras = { thoughtSignature: bytes, fieldFromTheFuture: object };

const part = fc.oneof(
  some({ text, thought: fc.boolean(), ...extras }, ['text']),
  some({ functionCall: some({ ...named, args: anyShape }, ['name']), ...extras }, ['functionCall']),
  some({ functionResponse: some({ ...named, response: anyShape }, ['name']) }, ['functionResponse']),
  some({ inlineData: some({ mimeType: fc.constantFrom('image/png', 'application/zip'), data: bytes }) }),
);

/** A well-typed ADK event that need make no sense beside its neighbours. */
export const event: Arbitrary<Fields> = some(
  {
    id: fc.uuid(),
    author: fc.constantFrom('user', 'shop', 'model'),
    timestamp: fc.integer({ min: 1.6e9, max: 1.9e9 }).map((seconds) => seconds + 0.125),
    content: some({ role: fc.constantFrom('user', 'model'), parts: fc.array(part, { maxLength: 4 }) }, [
      'parts',
    ]),
    invocationId: text,
    actions: some({ stateDelta: object, escalate: fc.boolean() }),
    customMetadata: object,
    fieldFromTheFuture: object,
  },
  ['id', 'author', 'timestamp', 'content'],
);
