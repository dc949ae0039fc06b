import { arbitrary, withoutNotes } from '@recado/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { newSession, textEvent } from './recado.ts';

export function roundTrips(recado) {
  test('any event comes back exactly, from the session and from memory', async () => {
    const roundTrip = async (generated) => {
      const session = newSession();
      const events = generated.map((event, n) => ({
        ...event,
        content: { ...event.content, parts: [...event.content.parts, { text: `marco${n}` }] },
      }));
      await recado.api.request('PUT', session.path);
      for (const [after, event] of events.entries())
        await recado.api.request('POST', `${session.path}/events`, { event, after });
      await recado.api.finish(session.path);

      expect((await recado.api.get(session.path)).events).toEqual(events);
      for (const [n, { id, content }] of events.entries()) {
        const { memories } = await recado.api.search(session.memory, `marco${n}`);
        expect(memories.find(({ eventId }) => eventId === id).content).toEqual(content);
      }
    };
    await fc.assert(fc.asyncProperty(fc.array(arbitrary.event, { minLength: 4, maxLength: 10 }), roundTrip), {
      seed: 1,
      numRuns: 6,
    });
    expect((await recado.api.settled()).deadLetters).toBe(0);
  });

  test.concurrent('a call keeps its signature and unknown fields, in the log and in the next prompt', async () => {
    const session = newSession();
    const part = {
      functionCall: { id: 'c1', name: 'echo', args: {} },
      thoughtSignature: 'ab+/cd==',
      novelty: { a: 1 },
    };
    recado.gemini.script = ({ results }) => ({
      parts: results.length === 0 ? [part] : [{ text: 'Pronto.' }],
    });
    await recado.api.say(session.path, 'a\0b');

    const { events } = await recado.api.get(session.path);
    expect(events[0].content.parts).toEqual([{ text: 'a\0b' }]);
    expect(events[1].content.parts).toEqual([part]);
    expect(recado.gemini.asked.at(-1).request.contents[1].parts[0].thoughtSignature).toBe('ab+/cd==');
  });

  test.concurrent("a user's bytes and a signature on a thought come back identical, and the thought is no answer", async () => {
    const session = newSession();
    const png = { inlineData: { mimeType: 'image/png', data: 'iVBORw0KGgo=' } };
    const thought = { text: 'hmm', thought: true, thoughtSignature: 'AP/+gA==' };
    recado.gemini.script = () => ({ parts: [thought, { text: 'Uma foto.' }] });

    const { body } = await recado.api.request('POST', `${session.path}/messages?wait=60`, { parts: [png] });

    expect(body.reply.text).toBe('Uma foto.');
    expect(withoutNotes(recado.gemini.asked[0].request)[0].parts).toEqual([png]);
    const { events } = await recado.api.get(session.path);
    expect(events.map(({ content }) => content.parts)).toEqual([[png], [thought, { text: 'Uma foto.' }]]);
    // The worker's zone is three hours from UTC.
    for (const { timestamp } of events) expect(Math.abs(timestamp - Date.now() / 1000)).toBeLessThan(600);
  });

  test.concurrent('events keep the order in which they were appended, whatever their times', async () => {
    const session = newSession();
    const events = [9, 5, 5, 1].map((second) => textEvent('oi', { timestamp: 1_760_000_000 + second }));
    await recado.api.request('PUT', session.path);
    for (const [after, event] of events.entries())
      await recado.api.request('POST', `${session.path}/events`, { event, after });

    expect((await recado.api.get(session.path)).events).toEqual(events);
  });
}
