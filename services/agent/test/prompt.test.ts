import { chooseChatModel } from '@recado/models';
import { arbitrary, openai, refusalOf } from '@recado/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildContents } from '../src/prompt/contents.ts';

const model = { name: 'gemini', accepts: (mimeType) => mimeType === 'image/png' };
const said = (author, ...parts) => ({ author, content: { parts } });
const call = said('shop', { functionCall: { id: 'c', name: 'search' }, thoughtSignature: 'c2ln' });
const result = said('shop', { functionResponse: { id: 'c', name: 'search', response: {} } });

test('any log, cut anywhere and at any budget, gives a prompt that the stand-in accepts', () => {
  const logs = fc.array(arbitrary.event, { maxLength: 25, size: 'max' });
  fc.assert(
    fc.property(logs, fc.nat(400), (log, budget) => {
      for (let cut = 0; cut <= log.length; cut++) {
        for (const events of [log.slice(0, cut), log.slice(cut)]) {
          expect(refusalOf({ contents: buildContents(events, budget, model) })).toBeUndefined();
        }
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('the window drops whole turns, and never the current one', () => {
  const log = [
    said('user', { text: 'old '.repeat(100) }),
    call,
    result,
    said('shop', { text: 'ok' }),
    said('user', { text: 'new' }),
  ];
  expect(buildContents(log, 1_000, model)).toHaveLength(5);
  expect(buildContents(log, 100, model)).toEqual([{ role: 'user', parts: [{ text: 'new' }] }]);
  expect(buildContents(log.slice(0, 3), 1, model)).toHaveLength(3);
});

test('a call without a response gets one that says so', () => {
  const [, , { parts }] = buildContents(
    [said('user', { text: 'a' }), call, said('user', { text: 'b' })],
    1_000,
    model,
  );
  expect(parts[0].functionResponse).toMatchObject({
    id: 'c',
    response: { error: expect.stringContaining('unknown') },
  });
});

test("another model's signature is replaced", () => {
  const signatureAfter = (writer) => {
    const log = [
      said('user', { text: 'a' }),
      { ...call, customMetadata: { recado: { model: writer } } },
      result,
    ];
    return buildContents(log, 1_000, model)[1].parts[0].thoughtSignature;
  };
  expect(signatureAfter('gemini')).toBe('c2ln');
  expect(signatureAfter('other')).toBe('skip_thought_signature_validator');
});

test('a result is never cut inside a character', () => {
  for (const lead of ['', 'a']) {
    const long = said('shop', {
      functionResponse: { id: 'c', name: 'search', response: { text: lead + '😀'.repeat(20_000) } },
    });
    const [, , { parts }] = buildContents([said('user', { text: 'a' }), call, long], 1, model);
    expect(parts[0].functionResponse.response.output).toMatch(/😀$/u);
  }
});

test('an attachment that the model cannot take becomes text', () => {
  const [png, deck] = ['image/png', 'application/vnd.ms-powerpoint'].map((mimeType) => ({
    inlineData: { mimeType, data: 'AA==' },
  }));
  expect(buildContents([said('user', png, deck)], 1, model)[0].parts).toEqual([
    png,
    { text: expect.stringContaining('powerpoint') },
  ]);
});

test('any log also gives a request that the OpenAI stand-in accepts', async ({ onTestFinished }) => {
  const server = await openai.StandIn.start();
  onTestFinished(() => server.close());
  const chat = await chooseChatModel('openai/any', server.settings);
  const newCall = () => ({ signal: new AbortController().signal, onChunk() {} });

  const accepted = async (log) => {
    const contents = buildContents([said('user', { text: 'a' }), ...log], 10_000, chat);
    const reply = await chat.generate({ instruction: '', contents, tools: [], toolsOff: true }, newCall());
    expect(reply.verdict).toBe('done');
  };
  await fc.assert(fc.asyncProperty(fc.array(arbitrary.event, { maxLength: 25, size: 'max' }), accepted), {
    seed: 1,
    numRuns: 60,
  });
});
