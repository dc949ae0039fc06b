import { expect, test } from 'vitest';
import { offlineModel } from '../src/index.ts';

const tools = [
  {
    name: 'forecast',
    description: 'The weather in a city',
    parameters: { properties: { city: { type: 'string' } }, required: ['city'] },
  },
  {
    name: 'book',
    description: 'Reserve a table',
    parameters: { properties: { guests: { type: 'integer' } }, required: ['guests'] },
  },
];
const ask = async (text, more = []) => {
  const prompt = {
    instruction: '',
    tools,
    toolsOff: false,
    contents: [{ role: 'user', parts: [{ text }] }, ...more],
  };
  return (await offlineModel.generate(prompt, { onChunk() {} })).parts;
};

test('it picks a tool by its description, and fills its arguments from the message', async () => {
  expect(await ask('a table for 4')).toEqual([{ functionCall: { name: 'book', args: { guests: 4 } } }]);
  expect((await ask('how is the weather?'))[0].functionCall.name).toBe('forecast');
});

test('it quotes what the tool returned', async () => {
  const result = {
    role: 'user',
    parts: [{ functionResponse: { name: 'forecast', response: { sky: 'clear' } } }],
  };
  expect((await ask('weather?', [result]))[0].text).toContain('sky: clear');
});

test('with no fitting tool it quotes memory, or says that it has nothing', async () => {
  const functionResponse = { name: 'load_memory', response: { memories: [{ text: 'calço 42' }] } };
  expect((await ask('my size?', [{ role: 'user', parts: [{ functionResponse }] }]))[0].text).toContain(
    'calço 42',
  );
  expect((await ask('my size?'))[0].text).toContain('nothing');
});
