import { priced } from '@recado/contracts';
import { GeminiStandIn, openai, say } from '@recado/testing';
import { afterAll, expect, test } from 'vitest';
import { chooseTranscriber } from '../src/choose.ts';

const [gemini, whisper] = await Promise.all([GeminiStandIn.start(), openai.StandIn.start()]);
afterAll(() => {
  gemini.close();
  whisper.close();
});

async function transcribe(name, { mimeType = 'audio/ogg', start = 'OggS', language, onUsage } = {}) {
  const transcriber = await chooseTranscriber(name, { ...gemini.settings, ...whisper.settings }, {});
  return transcriber.transcribe(
    { mimeType, bytes: Buffer.from(start), language },
    new AbortController().signal,
    onUsage,
  );
}

test.each([
  ['audio/ogg', 'OggS', 'voice.ogg'],
  ['audio/mpeg', 'ID3', 'voice.mp3'],
  ['audio/mp4', '....ftyp', 'voice.m4a'],
  ['audio/x-wav', 'RIFF', 'voice.wav'],
])('OpenAI is sent %s under a name that it knows', async (mimeType, start, name) => {
  whisper.transcriber = (file, form) => `${file.name} in ${form.get('language')}`;
  expect(await transcribe('openai/whisper-1', { mimeType, start, language: 'pt' })).toBe(`${name} in pt`);
});

test.each([
  ['pt', 'pt'],
  [undefined, 'none'],
])('gpt-transcribe is sent the language %s in a list', async (language, sent) => {
  whisper.transcriber = (_file, form) => form.getAll('languages[]').join() || 'none';
  expect(await transcribe('openai/gpt-transcribe', { language })).toBe(sent);
});

test.each([
  ['whisper-1', 'its minutes', { input: 0, output: 0, audioMinute: 0.006 }, 0.003],
  ['whisper-1', 'nothing known, without a price for a minute', { input: 2, output: 10 }, undefined],
  ['gpt-transcribe', 'its tokens', { input: 2, output: 10 }, 0.0008],
])('a recording that %s transcribes costs %s', async (model, _what, price, cost) => {
  whisper.transcriber = () => 'ok';
  const costs = [];
  await transcribe(`openai/${model}`, { onUsage: (usage) => costs.push(priced(usage, price).cost) });
  expect(costs).toEqual([cost]);
});

test("OpenAI's refusal of a recording is told from an outage", async () => {
  whisper.transcriber = () => ({ status: 429, headers: { 'retry-after': '2' } });
  await expect(transcribe('openai/whisper-1', { start: 'junk' })).rejects.toMatchObject({
    fault: 'rejected',
  });
  await expect(transcribe('openai/whisper-1')).rejects.toMatchObject({
    fault: 'rate_limited',
    retryAfterMs: 2_000,
  });
});

test('Gemini gives no words for silence, and no transcript that it has not finished', async () => {
  gemini.script = () => say('[no speech]');
  expect(await transcribe('gemini-3.8-flash')).toBe('');
  gemini.script = () => ({ ...say('la la la'), finishReason: 'MAX_TOKENS' });
  await expect(transcribe('gemini-3.8-flash')).rejects.toThrow('truncated');
  expect(gemini.refusals).toEqual([]);
});

test('a provider that has no transcriber is named as such', () =>
  expect(transcribe('anthropic/claude-opus-5-5')).rejects.toThrow(
    'Use a Gemini model, openai/NAME or local/ORG/NAME',
  ));
