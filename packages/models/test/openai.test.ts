import { openai } from '@recado/testing';
import { afterAll, expect, test } from 'vitest';
import { portableName } from '../src/names.ts';
import { openaiChat } from '../src/openai/chat.ts';
import { openaiEmbedder } from '../src/openai/embedder.ts';

const server = await openai.StandIn.start();
const access = { apiKey: server.settings.OPENAI_API_KEY, baseUrl: server.settings.OPENAI_BASE_URL };
const newSignal = () => new AbortController().signal;
afterAll(() => server.close());

async function generate(reply, { parts = [{ text: 'oi' }], tools = [], apiKey = access.apiKey } = {}) {
  server.script = typeof reply === 'function' ? reply : () => reply;
  const prompt = {
    instruction: 'Help.',
    contents: [{ role: 'user', parts }],
    tools,
    toolsOff: false,
  };
  const chunks = [];
  const model = openaiChat('openai/org/model', { ...access, apiKey });
  return {
    ...(await model.generate(prompt, { signal: newSignal(), onChunk: (text) => chunks.push(text) })),
    chunks,
  };
}

const fragment = (fields, name, json) => ({
  tool_calls: [{ ...fields, function: { name, arguments: json } }],
});

test.each([
  [
    'interleaved by index',
    [
      [{ index: 0, id: 'a' }, 'f', '{"n"'],
      [{ index: 1, id: 'b' }, 'f', '{"n":'],
      [{ index: 0 }, null, ':1}'],
      [{ index: 1 }, null, '2}'],
    ],
  ],
  [
    'all numbered 0',
    [
      [{ index: 0, id: 'a' }, 'f', '{"n":1}'],
      [{ index: 0, id: 'b' }, 'f', '{"n":2}'],
    ],
  ],
  [
    'with no index and no id',
    [
      [{}, 'f', '{"n"'],
      [{}, '', ':1}'],
      [{ id: '' }, 'f', '{"n":2}'],
    ],
  ],
  [
    'with the name in every fragment',
    [
      [{ index: 0, id: 'a' }, 'f', '{"n"'],
      [{ index: 0, id: 'a' }, 'f', ':1}'],
      [{ index: 1 }, 'f', '{"n":2}'],
      [{ index: 1 }, 'f', ''],
    ],
  ],
  [
    'with objects for arguments',
    [
      [{ index: 0 }, 'f', { n: 1 }],
      [{ index: 1 }, 'f', { n: 2 }],
    ],
  ],
])('two calls %s are two calls', async (_name, fragments) => {
  const { parts } = await generate({ deltas: fragments.map((fields) => fragment(...fields)) });
  expect(parts.map(({ functionCall: { name, args } }) => [name, args])).toEqual([
    ['f', { n: 1 }],
    ['f', { n: 2 }],
  ]);
});

test.each([
  ['', {}],
  ['{"order":12345678901234567891}', { order: 12345678901234567891n }],
  ["{'a': 1", "{'a': 1"],
])('the arguments %j lose nothing', async (json, args) => {
  expect((await generate({ deltas: openai.callDeltas('f', json) })).parts[0].functionCall.args).toEqual(args);
});

test.each([
  ['reasoning_content', [{ reasoning_content: 'hmm' }, { content: 'Olá' }]],
  ['reasoning', [{ reasoning: 'hmm', content: '' }, { content: 'Olá' }]],
  [
    "Mistral's blocks",
    [{ content: [{ type: 'thinking', thinking: [{ type: 'text', text: 'hmm' }] }] }, { content: 'Olá' }],
  ],
  [
    'blocks, beside the words and a reference',
    [
      { content: [{ type: 'reasoning', summary: [{ type: 'summary_text', text: 'h' }] }] },
      {
        content: [
          { type: 'thinking', thinking: 'mm' },
          { type: 'text', text: 'Olá' },
          { type: 'reference', reference_ids: [1] },
        ],
      },
    ],
  ],
])('thoughts in %s are kept, count as signs of life, and are not shown', async (_name, deltas) => {
  const { parts, chunks } = await generate({ deltas });
  expect(parts).toEqual([{ text: 'hmm', thought: true }, { text: 'Olá' }]);
  expect([chunks[0], chunks.join('')]).toEqual(['', 'Olá']);
});

test('a reply has its usage, and the server gets the name that it knows', async () => {
  expect(await generate(openai.say('<b>Olá</b>'))).toMatchObject({
    verdict: 'done',
    parts: [{ text: '<b>Olá</b>' }],
    usage: { inputTokens: 20, outputTokens: 7 },
    details: { modelVersion: 'org/model' },
  });
});

test.each([
  ['truncated', { deltas: [], finishReason: 'length' }],
  ['truncated', { deltas: [{ content: 'a' }], finishReason: 'model_length' }],
  ['malformed', { deltas: [{ content: 'a' }], finishReason: 'insufficient_system_resource' }],
  ['filtered', { deltas: [{ content: 'a' }], finishReason: 'content_filter' }],
  ['filtered', { deltas: [{ refusal: 'No.' }] }],
  ['blocked', { status: 400, code: 'content_filter' }],
])('the verdict is %s for %j', async (verdict, reply) => {
  expect((await generate(reply)).verdict).toBe(verdict);
});

test.each([
  [{ deltas: [{ content: 'Pro' }], finishReason: null }, { fault: 'unavailable' }],
  [{ status: 503 }, { fault: 'unavailable' }],
  [
    { status: 429, headers: { 'retry-after': '50' } },
    { fault: 'rate_limited', retryAfterMs: 50_000 },
  ],
  [{ status: 429, headers: { 'retry-after': '1', 'retry-after-ms': '250' } }, { retryAfterMs: 250 }],
  [
    { status: 429, headers: { 'retry-after': 'Fri, 01 Jan 2100 00:00:00 GMT' } },
    { retryAfterMs: expect.any(Number) },
  ],
  [{ status: 429 }, { fault: 'rate_limited', retryAfterMs: undefined }],
  [{ status: 429, code: 'insufficient_quota' }, { fault: 'denied' }],
  [{ status: 500, message: 'image input is not supported' }, { fault: 'rejected' }],
])('%j is asked for once, and fails as %j', async (reply, error) => {
  server.asked.length = 0;
  await expect(generate(reply)).rejects.toMatchObject(error);
  expect(server.asked).toHaveLength(1);
});

test('the error for a wrong key does not repeat the key', async () => {
  await expect(generate(openai.say('ok'), { apiKey: 'sk-wrong' })).rejects.toMatchObject({
    fault: 'denied',
    message: expect.not.stringContaining('sk-wrong'),
  });
});

test('tools whose names or schemas OpenAI refuses are offered, and called by their own names', async () => {
  const parameters = {
    type: 'object',
    anyOf: [{ required: ['ids'] }],
    properties: { ids: { type: 'array' } },
  };
  const tools = ['shop.search', 'shop:search', 'shop_search', 'x'.repeat(100)].map((name) => ({
    name,
    description: '',
    parameters,
  }));
  const callsAll = ({ request }) => ({
    deltas: request.tools.map((tool, index) => fragment({ index }, tool.function.name, '{}')),
  });

  const { parts } = await generate(callsAll, { tools });

  expect(parts.map(({ functionCall }) => functionCall.name)).toEqual(tools.map(({ name }) => name));
});

test('long names that differ only midway stay apart', () => {
  const [a, b] = ['a', 'b'].map((middle) => portableName(`${'x'.repeat(60)}${middle}${'x'.repeat(19)}`));
  expect(a).not.toBe(b);
  expect(a).toHaveLength(64);
});

test('images, PDF and audio go in their own forms, in standard base64', async () => {
  const inline = ['image/png', 'application/pdf', 'audio/mpeg'].map((mimeType) => ({
    inlineData: { mimeType, data: '-_8' },
  }));
  await generate(openai.say('ok'), { parts: [{ text: 'veja' }, ...inline] });

  expect(server.asked.at(-1).request.messages[1].content).toMatchObject([
    { type: 'text', text: 'veja' },
    { type: 'image_url', image_url: { url: 'data:image/png;base64,+/8=' } },
    { type: 'file', file: { file_data: 'data:application/pdf;base64,+/8=' } },
    { type: 'input_audio', input_audio: { data: '+/8=', format: 'mp3' } },
  ]);
});

test.each([
  ['any size', undefined],
  ['one size', 64],
])('an embedder of %s gives each text its vector, and says what it used', async (_name, fixedDimensions) => {
  server.fixedDimensions = fixedDimensions;
  const tokens = [];
  const vectors = await openaiEmbedder('openai/embed', 64, access).embed(
    ['um', 'um dois três'],
    'document',
    newSignal(),
    (count) => tokens.push(count),
  );

  expect(tokens).toEqual([4]);
  expect(vectors.map((vector) => vector.length)).toEqual([64, 64]);
  expect(vectors.map((vector) => vector.filter(Boolean).length)).toEqual([1, 3]);
});
