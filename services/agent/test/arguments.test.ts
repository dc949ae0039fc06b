import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { prepareTool } from '../src/tools/prepare.ts';

const zodSchema = z.object({
  query: z.string(),
  limit: z.number().optional(),
  colour: z.string().nullable().optional(),
  filter: z.object({ sizes: z.array(z.number()) }).optional(),
});
const toolWith = (parameters, name = 'search') =>
  prepareTool({ name, description: '', parameters, run() {} });

describe.each([
  ['zod', zodSchema],
  ['JSON Schema', JSON.parse(JSON.stringify(z.toJSONSchema(zodSchema)))],
])('with %s', (_name, parameters) => {
  test.each([
    [JSON.stringify('{"query":"a"}'), { query: 'a' }],
    [{ arguments: '{"query":"a"}' }, { query: 'a' }],
    [{ input: { args: { query: 'a' } } }, { query: 'a' }],
    [[{ query: 'a' }], { query: 'a' }],
    ['red shoes', { query: 'red shoes' }],
    [{ query: '{"a":1}' }, { query: '{"a":1}' }],
    [
      { query: 42, limit: '3' },
      { query: '42', limit: 3 },
    ],
    [
      { query: 'a', limit: null, colour: null },
      { query: 'a', colour: null },
    ],
    [
      { query: 'a', filter: '{"sizes":["40"]}' },
      { query: 'a', filter: { sizes: [40] } },
    ],
  ])('%j becomes %j', async (given, meant) => {
    expect(await (await toolWith(parameters)).parse(given)).toEqual(meant);
  });

  test('what is still wrong is named', async () => {
    await expect((await toolWith(parameters)).parse({ query: 'a', limit: 'many' })).rejects.toThrow(/limit/);
  });
});

test('a tool that a provider would refuse is refused at the start', async () => {
  await expect(toolWith(undefined, 'my tool')).rejects.toThrow(/tool my tool: a name/);
  await expect(toolWith(z.string())).rejects.toThrow(/must describe an object/);
});
