import { expect, test } from 'vitest';
import { refusalOf } from '../src/gemini/rules.ts';

const user = (...parts) => ({ role: 'user', parts });
const model = (...parts) => ({ role: 'model', parts });
const hi = user({ text: 'hi' });
const call = (id, more = {}) => ({
  functionCall: { id, name: 'f', args: {} },
  thoughtSignature: 'ours',
  ...more,
});
const result = (id, response = {}) => ({ functionResponse: { id, name: 'f', response } });
const unsigned = { thoughtSignature: undefined };
const refusal = (contents, tools) => refusalOf({ contents, tools }, (signature) => signature === 'ours');

test.each([
  ['parallel calls', [hi, model(call('a'), call('b', unsigned)), user(result('a'), result('b'))]],
  [
    'an unsigned call of an earlier turn',
    [hi, model(call('a', unsigned)), user(result('a')), model({ text: 'ok' }), hi],
  ],
  [
    'a skipped signature',
    [hi, model(call('a', { thoughtSignature: 'skip_thought_signature_validator' })), user(result('a'))],
  ],
])('the stand-in accepts %s', (_name, contents) => {
  expect(refusal(contents)).toBeUndefined();
});

test.each([
  [/open with a user/, [model(call('a')), user(result('a'))]],
  [/end with a model/, [hi, model({ text: 'ok' })]],
  [/must follow a user/, [hi, model({ text: 'ok' }), model(call('a')), user(result('a'))]],
  [/needs one response/, [hi, model(call('a')), hi]],
  [/needs one response/, [hi, model(call('a')), user(result('b'))]],
  [/needs one response/, [hi, model(call('a'), call('b')), user(result('a')), user(result('b'))]],
  [/directly follow/, [hi, user(result('a'))]],
  [/no thoughtSignature/, [hi, model(call('a', unsigned)), user(result('a'))]],
  [/Corrupted/, [hi, model(call('a', { thoughtSignature: 'theirs' })), user(result('a'))]],
  [/must be an object/, [hi, model(call('a')), user(result('a', [1]))]],
  [/no parts/, [user()]],
  [/empty/, [user({})]],
  [/empty/, [user({ text: '' })]],
  [/lone surrogate/, [user({ text: 'a\ud83d' })]],
])('the stand-in refuses with %s', (reason, contents) => {
  expect(refusal(contents)).toMatch(reason);
});

test.each([
  [/function name/, { name: '1st' }],
  [/parameter name/, { name: 'f', parametersJsonSchema: { type: 'object', properties: { 'a-b': {} } } }],
  [/both/, { name: 'f', parameters: {}, parametersJsonSchema: { type: 'object' } }],
])('the stand-in refuses a tool with %s', (reason, declaration) => {
  expect(refusal([hi], [{ functionDeclarations: [declaration] }])).toMatch(reason);
});
