import { Api, call, say, until } from '@recado/testing';
import { expect, test, vi } from 'vitest';
import { createClient } from '../../dist/index.js';
import { lastPrompt, newSession } from './recado.ts';

const isFollowUp = ({ message }) => message.includes('answer it yourself now');
/** A model that hands off whenever it may, in a follow-up too. */
const eager = ({ results }) =>
  results.length > 0 ? say(`told: ${results[0].status}`) : call('handoff', { reason: 'A refund' });
const handsOffOnce = (asked) =>
  asked.message === 'a person' ? call('handoff', { reason: 'A refund' }) : say('I am here.');

export function handoffs(recado) {
  const post = (session, route, body) => recado.api.request('POST', `${session.path}/${route}`, body);
  const listed = async ({ app, user }) =>
    (await createClient({ url: recado.api.url, key: recado.api.key }).handoffs(app)).filter(
      ({ userId }) => userId === user,
    );
  const untilListed = (session, expected) =>
    vi.waitFor(async () => expect(await listed(session)).toEqual(expected), 30_000);
  const said = async (session) =>
    (await recado.api.get(session.path)).events.flatMap(({ content }) =>
      content?.role === 'model' ? (content.parts[0].text ?? []) : [],
    );
  const time = expect.stringMatching(/^\d{4}-.*Z$/);

  test.concurrent('a user waits from the hand-off until a person replies, and again from their next message', async () => {
    const first = newSession();
    const second = newSession({ user: first.user });
    recado.gemini.script = handsOffOnce;
    await recado.api.say(first.path, 'a person');
    await recado.api.say(second.path, 'hello');
    await post(second, 'handoff');
    const ofFirst = { userId: first.user, sessionId: first.id, reason: 'A refund', since: time };
    const ofSecond = { userId: first.user, sessionId: second.id, since: time, waitingSince: time };
    await untilListed(first, [{ ...ofFirst, waitingSince: time }, ofSecond]);

    await post(first, 'replies', { text: 'One moment.', author: 'Marta' });
    await untilListed(first, [ofSecond, { ...ofFirst, assignee: 'Marta' }]);
    await recado.api.say(first.path, 'HELP');
    await untilListed(first, [ofSecond, { ...ofFirst, assignee: 'Marta', waitingSince: time }]);

    await post(first, 'handback');
    await recado.api.request('DELETE', second.path);
    await untilListed(first, []);
  });

  test('a replay neither ends an open hand-off nor reopens a closed one', async () => {
    const since = new Date().toISOString();
    const session = newSession();
    const closed = newSession({ user: session.user });
    recado.gemini.script = handsOffOnce;
    for (const one of [session, closed]) for (const route of ['handoff', 'handback']) await post(one, route);
    await post(session, 'handoff', { reason: 'Again' });
    await untilListed(session, [expect.objectContaining({ reason: 'Again' })]);
    const before = await listed(session);

    const admin = new Api(recado.api.url, 'admin-key');
    for (const service of ['ingest', 'agent'])
      expect((await admin.request('POST', '/v1/admin/replay', { service, since })).status).toBe(200);
    await recado.api.settled();
    expect(await listed(session)).toEqual(before);
  });

  test.concurrent('an erased user is not listed', async () => {
    const session = newSession();
    await post(session, 'handoff', { reason: 'Private' });
    await untilListed(session, [expect.objectContaining({ reason: 'Private' })]);
    await recado.api.request('DELETE', session.userPath);
    expect(await listed(session)).toEqual([]);
  });

  test.concurrent('closing the case gives the session back, and the agent answers what was left, once', async () => {
    const session = newSession();
    recado.gemini.script = handsOffOnce;
    await recado.api.say(session.path, 'a person');
    await post(session, 'replies', { text: 'It is refunded.' });
    await recado.api.say(session.path, 'and breakfast?');
    for (const _twice of [1, 2]) await post(session, 'finish');
    await until('the agent has answered', async () => (await said(session)).includes('I am here.'));
    expect(lastPrompt(recado)).toMatch(
      /It is refunded.*and breakfast\?.*closed the case.*answer it yourself/,
    );

    expect((await recado.api.say(session.path, 'thanks')).status).toBe('answered');
    expect(recado.gemini.asked.filter(isFollowUp)).toHaveLength(1);
    await untilListed(session, []);
  });

  test.concurrent('a case that a person has answered is closed without a word', async () => {
    const session = newSession();
    recado.gemini.script = handsOffOnce;
    await recado.api.say(session.path, 'a person');
    await post(session, 'replies', { text: 'It is refunded.' });
    await post(session, 'finish');
    await untilListed(session, []);

    expect((await recado.api.say(session.path, 'thanks')).status).toBe('answered');
    expect(lastPrompt(recado)).toContain('closed the case');
    expect(await said(session)).toEqual(['Vou chamar alguém.', 'It is refunded.', 'I am here.']);
  });

  test.concurrent('when nobody comes the agent takes over, and cannot hand off again in that turn', async () => {
    const session = newSession({ app: 'nightly' });
    recado.gemini.script = eager;
    expect((await recado.api.say(session.path, 'a person')).status).toBe('handed_off');
    await until('the agent has answered', async () => (await said(session)).length > 1);

    expect((await said(session))[1]).toBe('told: nobody_available');
    expect(lastPrompt(recado)).toContain('No person has written for a long time');
    await untilListed(session, []);
  });

  test.concurrent('out of hours the agent keeps the session, and is told why', async () => {
    const session = newSession({ app: 'nightly' });
    recado.gemini.script = eager;
    const { body } = await post(session, 'messages?wait=30', { text: 'a person', state: { isNight: true } });

    expect(body).toMatchObject({ status: 'answered', reply: { text: 'told: nobody_available' } });
    expect(await listed(session)).toEqual([]);
  });
}
