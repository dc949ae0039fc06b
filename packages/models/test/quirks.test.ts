import { openai } from '@recado/testing';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { chooseEmbedder, FOREIGN_SIGNATURE } from '../src/index.ts';
import { afterCall, chosen, newSignal } from './asking.ts';

let server: openai.StandIn;
beforeEach(async () => {
  server = await openai.StandIn.start();
});
afterEach(() => server.close());

const sent = () => server.asked.at(-1).request;
const thought = { text: 'hmm\n', thought: true };

test('an ordinary server gets the settings by their usual names, and neither thoughts nor signatures', async () => {
  const providerOptions = { openai: { topP: 0.5, chat_template_kwargs: { enableThinking: true } } };
  const model = await chosen('openai/qwen3', server.settings, {
    temperature: 0,
    maxOutputTokens: 800,
    thinking: 'low',
    providerOptions,
  });
  await model.ask({ contents: afterCall([thought], FOREIGN_SIGNATURE) });

  expect(sent()).toMatchObject({
    temperature: 0,
    max_tokens: 800,
    reasoning_effort: 'low',
    top_p: 0.5,
    chat_template_kwargs: { enableThinking: true },
  });
  expect(server.refusals).toEqual([]);
});

test('GPT-5.6 on a server without the Responses API is offered its tools with no reasoning', async () => {
  const model = await chosen('openai/gpt-5.6', server.settings, {
    temperature: 0,
    maxOutputTokens: 800,
    thinking: 'low',
  });
  await model.ask();
  await model.ask();

  expect(sent()).toMatchObject({ reasoning_effort: 'none', max_completion_tokens: 800 });
  expect([server.refusals, model.warnings]).toEqual([[], [expect.stringContaining('no Responses API')]]);
});

test.each([
  ['gpt-5.6', 3, { reasoning_effort: 'none', max_completion_tokens: 800 }],
  ['deepseek-v4', 1, { messages: [{}, {}, { reasoning_content: 'hmm\n' }, {}] }],
  [
    'gemini-3',
    1,
    {
      messages: [{}, {}, { tool_calls: [{ extra_content: { google: { thought_signature: 'c2ln' } } }] }, {}],
    },
  ],
])('%s behind an alias refuses %i times, and never again', async (behind, times, request) => {
  server.behind = behind;
  const model = await chosen('openai/alias', server.settings, { temperature: 0, maxOutputTokens: 800 });
  for (let calls = 0; calls < 2; calls++) await model.ask({ contents: afterCall([thought], 'c2ln') });

  expect(sent()).toMatchObject(request);
  expect(server.refusals).toHaveLength(times);
});

test.each([
  ['gpt-4o', 0],
  ['alias', 1],
])('%s, which cannot think, answers all the same after %i refusals', async (name, refusals) => {
  server.behind = 'gpt-4o';
  const { verdict } = await (await chosen(`openai/${name}`, server.settings, { thinking: 'low' })).ask();
  expect([verdict, server.refusals.length]).toEqual(['done', refusals]);
});

test('a host of Kimi that refuses `reasoning_content` is sent it once', async () => {
  server.behind = 'strict';
  server.script = () => ({ deltas: [{ reasoning_content: 'hmm' }, { content: 'ok' }] });
  const model = await chosen('openai/kimi-k3', server.settings);
  for (let calls = 0; calls < 3; calls++) await model.ask({ contents: afterCall([thought]) });

  expect(server.refusals).toHaveLength(1);
});

test('a refusal that no change cures is passed on, and teaches nothing', async () => {
  const model = await chosen('openai/alias', server.settings);
  server.behind = 'deepseek';
  server.script = () => ({ status: 400, message: 'reasoning_content is too long' });
  await expect(model.ask()).rejects.toMatchObject({ fault: 'rejected' });
  expect(server.asked).toHaveLength(2);

  server.behind = 'strict';
  server.script = () => openai.say('ok');
  await model.ask({ contents: afterCall([thought]) });
  expect(server.refusals).toEqual([]);
});

test("the signature of Gemini's compatible endpoint is kept, and goes back with its call", async () => {
  server.behind = 'gemini-3';
  const extra_content = { google: { thought_signature: 'c2ln' } };
  server.script = () => ({
    deltas: [{ tool_calls: [{ id: 'c', function: { name: 'find', arguments: '{}' }, extra_content }] }],
  });
  const model = await chosen('openai/alias', server.settings);

  const [{ thoughtSignature }] = (await model.ask()).parts;
  await model.ask({ contents: afterCall([], thoughtSignature) });

  expect([sent().messages[2].tool_calls[0].extra_content, server.refusals]).toEqual([extra_content, []]);
});

test('a server that ignores `tool_choice: none` is asked for words with no tools', async () => {
  server.script = ({ request }) => (request.tools ? openai.call('find', {}) : openai.say('Pronto.'));
  const model = await chosen('openai/qwen3', server.settings);
  const wrapUp = () => model.ask({ contents: afterCall(), toolsOff: true });

  expect(await wrapUp()).toMatchObject({ parts: [{ text: 'Pronto.' }], usage: { inputTokens: 40 } });
  expect(await wrapUp()).toMatchObject({ parts: [{ text: 'Pronto.' }], usage: { inputTokens: 20 } });
  expect((await model.ask()).parts[0].functionCall.name).toBe('find');
});

test.each([
  [4_096, [expect.stringContaining('OLLAMA_CONTEXT_LENGTH')]],
  [12_000, []],
])(
  'when Ollama counts %i tokens in a prompt of 12,000, the warnings are %j',
  async (prompt_tokens, warnings) => {
    server.fingerprint = 'fp_ollama';
    server.script = () => ({ ...openai.say('ok'), usage: { prompt_tokens } });
    const model = await chosen('openai/qwen3', server.settings);
    await model.ask({ contents: [{ role: 'user', parts: [{ text: 'word '.repeat(12_000) }] }] });

    expect(model.warnings).toEqual(warnings);
  },
);

test('tokens from the cache are counted', async () => {
  server.script = () => ({ ...openai.say('ok'), usage: { prompt_tokens_details: { cached_tokens: 16 } } });
  expect((await (await chosen('openai/any', server.settings)).ask()).usage).toEqual({
    inputTokens: 20,
    outputTokens: 7,
    cachedTokens: 16,
  });
});

test('a text that is too large for llama.cpp is rejected, so that its batch is split, and is no outage', async () => {
  server.longestText = 10;
  const embedder = await chooseEmbedder('openai/embed', 64, server.settings, {});
  await expect(embedder.embed(['um', 'um dois três'], 'document', newSignal())).rejects.toMatchObject({
    fault: 'rejected',
    httpStatus: 500,
  });
});
