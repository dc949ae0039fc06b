import { say, unique, until, withoutNotes } from '@recado/testing';
import { expect, test } from 'vitest';
import { callsOnce, newSession } from './recado.ts';
import { hearing, isTranscription, spokenIn, transcribed, voiceNote } from './voice.ts';

export function restarts(recado) {
  test('after kill -9, prompts still hold calls and results, and turns that were running end', async () => {
    const { api, gemini, deployment } = recado;
    const [shopper, reader, writer] = [newSession(), newSession(), newSession()];
    gemini.script = callsOnce('busca_produtos_tool', { query: 'tênis nike' }, 'Achei um par.');
    expect((await api.say(shopper.path, 'me mostre tênis nike')).reply.text).toBe('Achei um par.');

    const gate = unique('gate');
    const script = hearing((asked) =>
      asked.message.startsWith('slow') ? callsOnce(asked.message, { gate })(asked) : say('É o Relâmpago.'),
    );
    gemini.script = (asked) =>
      isTranscription(asked) && spokenIn(asked) === 'cut' ? new Promise(() => {}) : script(asked);
    const speaker = newSession({ app: 'listening' });
    await api.request('POST', `${speaker.path}/messages`, { id: 'm', parts: ['kept', 'cut'].map(voiceNote) });
    await until('the second note is being transcribed', () => transcribed(gemini).length === 2);
    await api.request('POST', `${reader.path}/messages`, { id: 'm', text: 'slow_read' });
    await api.request('POST', `${writer.path}/messages`, { id: 'm', text: 'slow_write' });
    await until(
      'both tools are running',
      () => recado.runsIn(reader).length + recado.runsIn(writer).length === 2,
    );

    await deployment.kill();
    recado.open(gate);
    gemini.script = script;
    await deployment.startMissing();

    await api.say(shopper.path, 'e aquele preto?');
    const askedFor = (text) => gemini.asked.findLast(({ message }) => message === text);
    expect(withoutNotes(askedFor('e aquele preto?').request)).toMatchObject([
      { role: 'user', parts: [{ text: 'me mostre tênis nike' }] },
      {
        role: 'model',
        parts: [{ functionCall: { name: 'busca_produtos_tool', args: { query: 'tênis nike' } } }],
      },
      {
        role: 'user',
        parts: [{ functionResponse: { response: { produtos: [{ nome: 'Tênis Relâmpago' }] } } }],
      },
      { role: 'model', parts: [{ text: 'Achei um par.' }] },
      { role: 'user', parts: [{ text: 'e aquele preto?' }] },
    ]);
    expect(recado.runsIn(shopper)).toHaveLength(1);

    for (const { path } of [reader, writer, speaker])
      expect((await api.get(`${path}/messages/m?wait=60`)).status).toBe('answered');
    expect(transcribed(gemini)).toEqual(['kept', 'cut', 'cut']);
    const [first, again] = recado.runsIn(reader);
    expect(again.idempotencyKey).toBe(first.idempotencyKey);
    expect(askedFor('slow_read').results).toEqual([{ passed: gate }]);
    expect(recado.runsIn(writer)).toHaveLength(1);
    expect(askedFor('slow_write').results[0].error).toMatch(/outcome is unknown/);
  });
}
