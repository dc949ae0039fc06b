import { createOpenAI } from '@ai-sdk/openai';
import { BackgroundModel, chooseChatModel, chooseEmbedder, chooseTranscriber } from '@recado/models';
import { expect, test } from 'vitest';
import { withCredential } from '../src/compose/model-objects.ts';

const URL = 'http://127.0.0.1:1';
const settingsWith = (key, url) => ({
  ...{ GEMINI_API_KEY: key, OPENAI_API_KEY: key, ANTHROPIC_API_KEY: key },
  ...{ GOOGLE_GEMINI_BASE_URL: url, OPENAI_BASE_URL: url, ANTHROPIC_BASE_URL: url },
});

test.each([
  ['Gemini', (settings) => chooseChatModel('gemini-x', settings)],
  ['OpenAI', (settings) => chooseChatModel('openai/x', settings)],
  ['Claude', (settings) => chooseChatModel('anthropic/x', settings)],
  [
    'a summariser',
    async (settings) => new BackgroundModel(await chooseChatModel('gemini-x', settings), 'job'),
  ],
  ["Gemini's embedder", (settings) => chooseEmbedder('gemini-x', 8, settings, {})],
  ["OpenAI's embedder", (settings) => chooseEmbedder('openai/x', 8, settings, {})],
  ["Gemini's transcriber", (settings) => chooseTranscriber('gemini-x', settings, {})],
  ["OpenAI's transcriber", (settings) => chooseTranscriber('openai/x', settings, {})],
])('the credential of %s follows its key and endpoint, and shows neither', async (_name, choose) => {
  const pairs = [
    ['secret1', URL],
    ['secret1', URL],
    ['secret2', URL],
    ['secret1', `${URL}/secret`],
  ];
  const credentials = await Promise.all(
    pairs.map(async (pair) => (await choose(settingsWith(...pair))).credential),
  );
  const ids = credentials.map(({ id }) => id);
  expect(ids.map((id) => ids.indexOf(id))).toEqual([0, 0, 2, 3]);
  expect(JSON.stringify(credentials)).not.toContain('secret');
});

test('each model object is a credential of its own, named by its first place in the config', () => {
  const [first, second, third] = ['1', '2', '3'].map((apiKey) =>
    createOpenAI({ apiKey, baseURL: URL }).chat('gpt'),
  );
  const apps = { a: { model: first, fallbackModel: second }, b: { model: first, profile: { model: third } } };
  expect([first, second, third].map((given) => withCredential({}, given, apps).credential.label)).toEqual([
    'the model of app "a" and its other uses',
    'the fallbackModel of app "a"',
    'the profile.model of app "b"',
  ]);
});
