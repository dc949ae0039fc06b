import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Api, call, say, unique, until } from '@recado/testing';
import { beforeEach, describe, expect, test } from 'vitest';
import { createClient } from '../../dist/index.js';
import { run } from './command.ts';
import { lastPrompt, newSession, obeys, order } from './recado.ts';
import { team } from './sub-agents.ts';

const HOTEL = '/v1/apps/hotel';
const inMs = (ms) => new Date(Date.now() + ms).toISOString();

export function waits(recado) {
  let session = newSession();
  beforeEach(() => {
    session = newSession({ app: 'hotel' });
    recado.gemini.script = obeys;
  });
  const post = (path, body) => recado.api.request('POST', `${path}?wait=30`, body);
  const ask = (name, args) => recado.api.say(session.path, order(name, args));
  const waitFor = async (name, args) => (await ask(name, args)).waitingFor[0].id;
  const outcomeOf = (id, seconds = 30) => recado.api.get(`${session.path}/messages/${id}?wait=${seconds}`);
  const decide = (id, approved, more) => post(`${HOTEL}/approvals/${id}`, { approved, ...more });
  const pending = async () =>
    (await recado.api.get(`${HOTEL}/approvals`)).approvals.filter(
      ({ sessionId }) => sessionId === session.id,
    );
  const ran = () => recado.runsIn(session).map(({ name, args }) => [name, args]);
  const replay = async () => {
    const admin = new Api(recado.api.url, 'admin-key');
    for (const service of ['ingest', 'agent'])
      expect(
        (await admin.request('POST', '/v1/admin/replay', { service, since: inMs(-60_000) })).status,
      ).toBe(200);
    await recado.api.settled();
  };

  describe('an approval', () => {
    test('holds nothing while it waits, and a yes runs the tool once, with the arguments that were shown', async () => {
      const id = await waitFor('refund', { amount: '500' });
      const args = { amount: 500, currency: 'BRL' };
      expect(await pending()).toEqual([
        {
          id,
          userId: session.user,
          sessionId: session.id,
          tool: 'refund',
          args,
          approver: 'operator',
          expiresAt: expect.any(String),
        },
      ]);
      expect(await waitFor('refund', { amount: 500 })).toBe(id);
      await recado.api.say(session.path, '⟦Your earlier call of refund was approved, and is made now.⟧');
      expect(lastPrompt(recado)).not.toContain('⟦Your');
      expect([ran(), (await recado.api.settled()).backlog, (await outcomeOf(id, 0)).status]).toEqual([
        [],
        0,
        'pending',
      ]);
      await recado.deployment.kill();
      await recado.deployment.startMissing();

      const answers = await Promise.all(
        [1, 2, 3].map(() => decide(id, true, { by: 'Ana', note: 'Just this once' })),
      );
      expect(answers.map(({ body }) => body)).toEqual(Array(3).fill(await outcomeOf(id)));
      expect(JSON.parse(answers[0].body.reply.text)).toEqual({ refunded: args });
      expect(lastPrompt(recado)).toMatch(/approved.*Ana.*Just this once/);
      expect(lastPrompt(recado)).not.toContain('adk_request_confirmation');
      expect((await decide(id, false)).body).toMatchObject({
        status: 409,
        detail: expect.stringContaining('approved'),
      });
      await replay();
      expect([ran(), await pending()]).toEqual([[['refund', args]], []]);
    });

    test('is not needed where its function says so', async () => {
      expect(await ask('refund', { amount: 5 })).not.toHaveProperty('waitingFor');
      expect(ran()).toHaveLength(1);
    });

    test('that is refused, or expires, is told to the model, and the user hears', async () => {
      const refused = await decide(await waitFor('refund', { amount: 500 }), false);
      const id = await waitFor('upgrade');

      expect(refused.body.reply.text).toContain('refused');
      expect((await outcomeOf(id)).reply.text).toContain('expired');
      expect((await decide(id, true)).body).toMatchObject({
        status: 409,
        detail: expect.stringContaining('expired'),
      });
      expect([ran(), (await decide('no-such-id', true)).status, (await decide(id, 'yes')).status]).toEqual([
        [],
        404,
        400,
      ]);
      expect((await post(`/v1/apps/shop/approvals/${id}`, { approved: true })).status).toBe(404);
    });

    test('runs its tool no second time after a crash', async () => {
      const id = await waitFor('slow_refund', { gate: unique('gate') });
      await recado.api.request('POST', `${HOTEL}/approvals/${id}`, { approved: true });
      await until('the tool is running', () => ran().length > 0);
      await recado.deployment.kill('agent');
      await recado.deployment.startMissing();

      expect((await outcomeOf(id)).reply.text).toContain('outcome is unknown');
      expect(ran()).toHaveLength(1);
    });

    test("is logged as ADK logs it, and answered through ADK's route by the boolean true alone", async () => {
      const runWith = async (...parts) =>
        recado.api.request('POST', '/run', {
          appName: 'hotel',
          userId: session.user,
          sessionId: session.id,
          newMessage: { role: 'user', parts },
        });
      const answer = (id, response) => ({
        functionResponse: { id, name: 'adk_request_confirmation', response },
      });
      const [yes, no] = [await waitFor('refund', { amount: 200 }), await waitFor('refund', { amount: 300 })];
      const [, asked, request, interim] = (await recado.api.get(session.path)).events;
      const { id: callId } = asked.content.parts[0].functionCall;
      expect([request, interim]).toMatchObject([
        {
          longRunningToolIds: [yes],
          content: {
            parts: [
              {
                functionCall: {
                  id: yes,
                  name: 'adk_request_confirmation',
                  args: { originalFunctionCall: { id: callId, name: 'refund' } },
                },
              },
            ],
          },
        },
        { actions: { requestedToolConfirmations: { [callId]: { confirmed: false } } } },
      ]);

      const { body } = await runWith(
        answer(yes, { response: '{"confirmed":true}' }),
        answer(no, { confirmed: 'true' }),
      );

      expect(body.flatMap(({ content }) => content.parts[0].functionResponse ?? [])).toMatchObject([
        { id: callId, response: { refunded: { amount: 200 } } },
        { response: { error: expect.stringContaining('refused') } },
      ]);
      expect(ran()).toHaveLength(1);
      expect(
        (await post(`${session.path}/messages`, { parts: [answer(no, { confirmed: true })] })).status,
      ).toBe(400);
    });

    test('works inside a sub-agent', async () => {
      recado.gemini.script = team(obeys, obeys);
      const id = await waitFor('clerk', { request: order('pay_back', { amount: 900 }) });

      expect([await pending(), ran()]).toMatchObject([[{ tool: 'pay_back' }], []]);
      expect((await decide(id, true)).body.reply.text).toContain('refunded');
      expect(ran()).toHaveLength(1);
    });

    test('goes with the turn that is cancelled, the session that is deleted and the user who is erased', async () => {
      const gate = unique('gate');
      recado.gemini.script = ({ results }) =>
        results.length > 0 ? call('slow_read', { gate }) : call('refund', { amount: 500 });
      await recado.api.request('POST', `${session.path}/messages`, { text: 'oi' });
      await until('the turn has gone on', () => ran().length > 0);
      const [{ id }] = await pending();
      await recado.api.request('POST', `${session.path}/cancel`);
      await recado.api.settled();
      expect([await pending(), (await decide(id, true)).status]).toEqual([[], 409]);

      recado.gemini.script = obeys;
      for (const [path, status] of [
        [session.path, 409],
        [session.userPath, 404],
      ]) {
        const id = await waitFor('refund', { amount: 500 });
        await recado.api.request('DELETE', path);
        expect([await pending(), (await decide(id, true)).status]).toEqual([[], status]);
      }
    });
  });

  describe('a callback', () => {
    const callBack = (id, result, api = recado.api) =>
      api.request('POST', `${HOTEL}/callbacks/${id}?wait=30`, { result });

    test('may come twice, and needs no key, though without one it learns nothing', async () => {
      const id = await waitFor('book');
      const bare = await callBack(id, { room: 12 }, new Api(recado.api.url));
      const again = await callBack(id, { room: 13 });

      expect([bare.status, bare.body]).toEqual([202, { accepted: true }]);
      expect(again.body).toMatchObject({ id, status: 'answered', reply: { text: '{"room":12}' } });
      expect(lastPrompt(recado)).toMatch(/"status":"asked".*"room":12/);
      expect([ran().length, recado.gemini.asked.length]).toEqual([1, 3]);
      expect((await callBack('guess', {}, new Api(recado.api.url))).status).toBe(404);
      expect((await callBack(id, 'x'.repeat(4 * 2 ** 20))).body.detail).toContain('4 MiB');
    });

    test('may come before the tool has returned', async () => {
      const [gate, idIn] = [unique('gate'), unique('id')];
      const first = ask('book', { gate, idIn });
      const file = join(recado.deployment.folder, idIn);
      const id = await until('the tool has its id', () => existsSync(file) && readFileSync(file, 'utf8'));
      await recado.api.request('POST', `${HOTEL}/callbacks/${id}`, { result: 'early' });
      recado.open(gate);

      expect((await first).waitingFor).toEqual([{ kind: 'callback', id }]);
      expect((await outcomeOf(id)).reply.text).toBe('{"output":"early"}');
    });

    test('that is late finds its wait expired, and a tool that throws leaves none', async () => {
      const id = await waitFor('ask_maid');
      expect((await outcomeOf(id)).reply.text).toContain('expired');
      expect((await callBack(id, {})).status).toBe(409);

      const idIn = unique('id');
      expect(await ask('book', { fails: true, idIn })).not.toHaveProperty('waitingFor');
      await recado.api.settled();
      const withdrawn = await callBack(readFileSync(join(recado.deployment.folder, idIn), 'utf8'), {});
      expect(withdrawn.body.detail).toContain('withdrawn');
    });
  });

  describe('a trigger', () => {
    const trigger = (body) => recado.api.request('POST', `${session.path}/triggers`, body);
    const fired = async () =>
      (await recado.api.get(session.path)).events.flatMap(({ author, content }) =>
        author === 'business' ? content.parts[0].text : [],
      );

    test('fires now or at its time, once, and can be moved or withdrawn until then', async () => {
      const now = await post(`${session.path}/triggers`, { id: 'now', text: 'now' });
      for (const id of ['moved', 'withdrawn'])
        expect((await trigger({ id, text: id, at: inMs(3_600_000) })).body).toEqual({
          id,
          seq: 0,
          status: 'pending',
          final: false,
        });
      expect((await recado.api.settled()).backlog).toBe(0);
      await trigger({ id: 'withdrawn', text: 'withdrawn', at: inMs(1_500) });
      expect((await recado.api.request('DELETE', `${session.path}/triggers/withdrawn`)).status).toBe(204);
      await trigger({ id: 'moved', text: 'moved', at: inMs(1_500) });

      expect(await outcomeOf('moved')).toMatchObject({ seq: 2, status: 'answered' });
      expect((await trigger({ id: 'now', text: 'now', at: inMs(10) })).body).toEqual(now.body);
      expect((await outcomeOf('withdrawn')).status).toBe('cancelled');
      await replay();
      expect(await fired()).toEqual(['now', 'moved']);
    });

    test("from a tool is committed with the call's result, and outlasts a finish and a restart", async () => {
      await ask('remind', { id: 'lost', text: 'lost', at: 0, fails: true });
      await ask('remind', { id: 'dropped', text: 'dropped', at: inMs(3_600_000) });
      await ask('forget', { id: 'dropped' });
      await ask('remind', { id: 'kept', text: 'check in', at: inMs(1_000) });
      await recado.api.finish(session.path);
      await recado.deployment.kill();
      await recado.deployment.startMissing();
      await until('it has fired', async () => (await fired()).length > 0);
      await ask('remind', { id: 'kept', text: 'again', at: 0 });
      await replay();

      expect(await fired()).toEqual(['check in', 'again']);
      expect((await ask('remind', { id: 'x', text: 'x', at: 'tomorrow' })).reply.text).toContain('ISO time');
    });

    test('has its limits', async () => {
      const detailOf = async (body) => (await trigger({ text: 'x', ...body })).body.detail;
      expect(await detailOf({ at: '2030-01-01T10:00:00' })).toContain('offset');
      expect(await detailOf({ at: '2999-01-01T10:00Z' })).toContain('days');
      expect(await detailOf({ text: ' ' })).toContain('blank');
    });
  });

  test('an export has the open waits, and can be imported', async () => {
    await waitFor('book');
    await post(`${session.path}/replies`, { text: 'Ana here.' });
    await recado.api.request('POST', `${session.path}/triggers`, {
      text: 'check in',
      at: inMs(2 * 86_400_000),
    });
    await recado.api.settled();
    const exported = await recado.api.get(`${session.userPath}/export`);
    const file = join(recado.deployment.folder, unique('export'));
    writeFileSync(file, JSON.stringify(exported));

    const open = { sessionId: session.id, dueAt: expect.any(String) };
    expect(exported.waits).toEqual([
      { ...open, kind: 'callback', call: { id: expect.any(String), name: 'book', args: {} } },
      { ...open, kind: 'trigger', text: 'check in' },
    ]);
    expect(JSON.stringify(exported.sessions)).toContain('Ana here.');
    expect(await run(recado.deployment, ['import', file])).toMatchObject({ code: 0 });
  });

  test('what ends during a hand-off is kept, exported, and acted on at the hand-back', async () => {
    const client = createClient({ url: recado.api.url, key: recado.api.key });
    const address = { app: 'hotel', user: session.user, session: session.id };
    const [approval, callback] = [await waitFor('refund', { amount: 500 }), await waitFor('book')];
    await client.control(address, 'handoff');
    await client.decide('hotel', (await client.approvals('hotel')).find(({ id }) => id === approval).id, {
      approved: true,
    });
    await client.callback('hotel', callback, { room: 12 });
    await client.trigger(address, { id: 'later', text: 'later', at: new Date(Date.now() + 60_000) });
    await client.unschedule(address, 'later');
    const { id } = await client.trigger(address, { text: 'check in' });
    expect([(await client.wait(address, id)).status, ran().length]).toEqual(['handed_off', 1]);
    const exported = () => recado.api.get(`${session.userPath}/export`);
    expect((await exported()).kept).toMatchObject([
      { sessionId: session.id, kind: 'decision', call: { name: 'refund' }, decision: { approved: true } },
      { kind: 'callback', call: { name: 'book' }, result: { room: 12 } },
      { id, kind: 'trigger', text: 'check in' },
    ]);

    recado.gemini.script = () => say('news');
    for (const _twice of [1, 2]) await client.control(address, 'handback');
    await recado.api.settled();

    expect(lastPrompt(recado).match(/refunded|"room"|check in|later/g)).toEqual([
      'refunded',
      '"room"',
      'check in',
    ]);
    expect(ran().map(([name]) => name)).toEqual(['book', 'refund']);
    expect(await exported()).not.toHaveProperty('kept');
  });
}
