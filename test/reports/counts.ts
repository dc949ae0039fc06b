import { Api, call, say, until } from '@recado/testing';
import { expect, test } from 'vitest';
import { createClient } from '../../dist/index.js';
import { isLesson } from '../behaviour/profile.ts';
import { newSession, obeys, order } from '../behaviour/recado.ts';
import { hearing, voiceNote } from '../behaviour/voice.ts';

export function counts(recado) {
  const post = (session, route, body) => recado.api.request('POST', `${session.path}/${route}`, body);
  const inApp = (app, count) => Array.from({ length: count }, () => newSession({ app }));
  const failsOnWord = (asked) => (asked.message === 'fail' ? { status: 500 } : obeys(asked));

  test.concurrent('it counts conversations, hand-offs, tools, feedback and cost', async () => {
    const [alone, handedOff, takenOver, open] = inApp('desk', 4);
    recado.gemini.script = obeys;
    const { id } = await recado.api.say(alone.path, order('look_up'));
    await recado.api.say(alone.path, order('explode'));
    await recado.api.say(alone.path, order('made_up_for_Marta'));
    for (const score of [-1, 1, 1]) await post(alone, `messages/${id}/feedback`, { score });
    await recado.api.say(handedOff.path, order('handoff'));
    await recado.api.say(handedOff.path, 'Anyone?');
    for (const text of ['Here.', 'Still here.']) await post(handedOff, 'replies', { text });
    await recado.api.say(takenOver.path, 'hello');
    for (const route of ['handoff', 'handback']) await post(takenOver, route);
    for (const session of [alone, handedOff, takenOver]) await post(session, 'finish');
    await recado.api.say(open.path, 'hello');
    await recado.api.say(alone.path, 'me again');

    const report = await recado.report('desk');
    const totals = { conversations: 5, ended: 3, resolved: 1, messages: 8, handoffs: 2, failed: 0 };
    expect(report).toMatchObject({
      ...{ ...totals, inputTokens: expect.any(Number), outputTokens: 50, cost: 10 },
      models: { 'gemini-3.8-flash': { calls: 10, inputTokens: 100, cost: 10, unpricedCalls: 0 } },
      firstReply: { count: 7 },
      handoffWait: { count: 1 },
      feedback: { up: 1, down: 0 },
      channels: { api: totals },
      versions: { 1: totals },
    });
    expect(report.tools).toMatchObject({
      look_up: { calls: 1, errors: 0 },
      explode: { calls: 1, errors: 1 },
    });
    expect(Object.keys(report.tools).sort()).toEqual(['(unknown)', 'explode', 'handoff', 'look_up']);
    expect(report.days).toHaveLength(30);
    expect(report.days.reduce((sum, day) => sum + day.messages, 0)).toBe(8);
    expect(await createClient({ url: recado.api.url }).report('desk', { channel: 'slack' })).toMatchObject({
      messages: 0,
    });
  });

  test.concurrent('erasure, deletion and retention change no count', async () => {
    const [erased, deleted, expired] = [...inApp('erasing', 2), newSession({ app: 'brief' })];
    for (const { path } of [deleted, expired, erased]) await recado.api.say(path, 'hello');
    // At once, while the measurement is still on its way.
    await recado.api.request('DELETE', erased.userPath);
    await recado.api.request('DELETE', deleted.path);
    await until('it expires', async () => (await recado.api.request('GET', expired.path)).status === 404);
    expect(await recado.report('erasing')).toMatchObject({ conversations: 2, messages: 2, cost: 2 });
    expect(await recado.report('brief')).toMatchObject({ conversations: 1, messages: 1, cost: 1 });
  });

  test('a retry is no new message and no new failure, but its calls are paid for', async () => {
    const [session] = inApp('retrying', 1);
    recado.gemini.script = failsOnWord;
    const failed = await recado.api.say(session.path, 'fail');
    const again = (await post(session, `messages/${failed.id}/retry?wait=60`)).body;
    expect(again.status).toBe('failed');
    recado.gemini.script = () => say('Better.');
    await post(session, `messages/${again.id}/retry?wait=60`);
    await post(session, 'finish');
    expect(await recado.report('retrying')).toMatchObject({
      ...{ conversations: 1, ended: 1, resolved: 0, messages: 1, failed: 1, cost: 1 },
      failures: { [failed.error.code]: 1 },
      firstReply: { count: 0 },
    });
  });

  test.concurrent('an approval that is asked for twice counts once, and its tool only when it runs', async () => {
    const [approved, refused] = inApp('approving', 2);
    recado.gemini.script = obeys;
    await recado.api.say(approved.path, order('refund'));
    for (const session of [approved, refused]) {
      const { waitingFor } = await recado.api.say(session.path, order('refund'));
      const decision = { approved: session === approved };
      await recado.api.request('POST', `/v1/apps/approving/approvals/${waitingFor[0].id}`, decision);
    }
    expect(await recado.report('approving')).toMatchObject({
      messages: 3,
      approvals: { requested: 2, approved: 1, refused: 1, expired: 0 },
      tools: { refund: { calls: 1, errors: 0 } },
    });
  });

  test.concurrent('a burst is several messages, one conversation and one first reply', async () => {
    const [session] = inApp('bursting', 1);
    let isSent = false;
    recado.gemini.script = () => until('all are queued', () => isSent).then(() => say('All three.'));
    const sent = [];
    for (const text of ['a', 'b', 'c']) sent.push((await post(session, 'messages', { text })).body);
    isSent = true;
    const report = await recado.report('bursting');
    const ended = await Promise.all(sent.map(({ id }) => recado.api.get(`${session.path}/messages/${id}`)));
    expect(report).toMatchObject({
      ...{ conversations: 1, messages: 3, cost: recado.gemini.asked.length },
      firstReply: { count: ended.filter(({ status }) => status === 'answered').length },
    });
  });

  test.concurrent('a channel has its own figures, with its deliveries. A trigger is no message', async () => {
    const [session] = inApp('texting', 1);
    await post(session, 'messages', { text: 'hello' });
    await post(session, 'triggers', { id: 'reminder', text: 'Remind them.' });
    const { channels } = await recado.report('texting');
    expect(channels).toEqual({
      webhook: expect.objectContaining({
        messages: 1,
        cost: 2,
        deliveries: expect.objectContaining({ sent: 2 }),
      }),
    });
  });

  test.concurrent("days are those of the app's time zone, and a period may be given as times", async () => {
    const before = Date.now();
    await recado.api.say(newSession({ app: 'kiritimati' }).path, 'hello');
    const localDate = (ms) => new Date(ms + 14 * 3_600_000).toISOString().slice(0, 10);
    const { days, timeZone, wholeSince } = await recado.report('kiritimati');
    const { date } = days.find(({ messages }) => messages === 1);
    expect([localDate(before), localDate(Date.now())]).toContain(date);
    expect([timeZone, wholeSince.slice(-6)]).toEqual(['Pacific/Kiritimati', '+14:00']);

    const inHours = (hours) => new Date(before + hours * 3_600_000).toISOString();
    const queries = [
      `from=${date}&to=${date}`,
      `from=${inHours(-1)}&to=${inHours(1)}`,
      `from=${inHours(2)}`,
      `to=${inHours(-1)}`,
    ];
    const read = await Promise.all(queries.map((query) => recado.report('kiritimati', `?${query}`)));
    expect(read.map(({ messages }) => messages)).toEqual([1, 1, 0, 0]);
  });

  test.concurrent.each([
    ['kiritimati/report?from=last+week', 400, /must be a day or an ISO time/],
    ['kiritimati/report?from=2030-02-02&to=2030-02-01', 400, /must come before/],
    ['nobody/report', 404, /no app named/],
  ])('%s is refused', async (path, status, detail) => {
    expect(await recado.api.request('GET', `/v1/apps/${path}`)).toMatchObject({
      status,
      body: { detail: expect.stringMatching(detail) },
    });
  });

  test('the cost has every kind of model call', async () => {
    const [session] = inApp('learning', 1);
    recado.gemini.script = hearing((asked) =>
      isLesson(asked) ? call('change_profile', { changes: [] }) : say('Noted. '.repeat(30)),
    );
    await post(session, 'messages?wait=60', { parts: [voiceNote('I like the top floor')] });
    for (let turn = 0; turn < 5; turn++) await recado.api.say(session.path, 'And more. '.repeat(30));
    await post(session, 'finish');

    const { purposes, cost, unpricedCalls } = await recado.report('learning');
    const { embedding, ...others } = purposes;
    expect(Object.keys(others).sort()).toEqual(['profile', 'summary', 'transcription', 'turn']);
    expect(embedding.cost).toBeCloseTo(embedding.inputTokens / 1_000);
    expect(embedding.inputTokens).toBeGreaterThan(100);
    expect(cost).toBeCloseTo(recado.gemini.asked.length + embedding.cost);
    expect(unpricedCalls).toBe(0);
  });

  test('a replay into any service counts nothing again', async () => {
    const [session] = inApp('replayed', 1);
    const since = new Date().toISOString();
    await recado.api.say(session.path, 'hello');
    for (const route of ['handoff', 'finish']) await post(session, route);
    const before = await recado.report('replayed');
    expect(before).toMatchObject({ messages: 1, handoffs: 1, ended: 1 });

    const admin = new Api(recado.api.url, 'admin-key');
    for (const service of ['ingest', 'agent', 'reports'])
      expect((await admin.request('POST', '/v1/admin/replay', { service, since })).status).toBe(200);
    expect(await recado.report('replayed')).toEqual(before);
  });

  test('what was measured just before a crash is counted', async () => {
    await recado.api.say(newSession({ app: 'killed' }).path, 'hello');
    await recado.deployment.kill();
    await recado.deployment.startMissing();
    expect(await recado.report('killed')).toMatchObject({ messages: 1, cost: 1 });
  });
}
