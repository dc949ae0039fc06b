// Settings are tried on an app's recent turns, by the API and by `recado eval`.
import { call, say, unique, until } from '@recado/testing';
import { expect, test } from 'vitest';
import { run } from '../behaviour/command.ts';
import { newSession } from '../behaviour/recado.ts';

/** A model that does as its instruction says: "Say WORD." or "Call TOOL." */
export function instructed({ request, message, results }) {
  const [, verb, word] = /(Say|Call) (\w+)\./.exec(JSON.stringify(request.systemInstruction)) ?? [];
  if (verb === 'Call' && results.length === 0) return call(word, {});
  return say(`${message}: ${verb === 'Call' ? JSON.stringify(results.at(-1)) : word}`);
}

export function trying(recado) {
  const { as, admin, put, newApp } = recado;
  const turnsOf = async (app, query = '') => (await admin('GET', `apps/${app}/turns${query}`)).body;
  const reportOf = async (app) => (await recado.api.request('GET', `/v1/apps/${app}/report`)).body;

  async function withTurn(settings) {
    recado.gemini.script = instructed;
    const session = newSession({ app: await newApp(settings) });
    await recado.api.say(session.path, 'first');
    const [turn] = (await turnsOf(session.app)).turns;
    const tryOut = (tried, request = as('admin-key')) =>
      request('POST', `/v1/admin/apps/${session.app}/try`, { ...turn, ...tried });
    return { ...session, turn, tryOut };
  }

  test('a turn is played with the kept secret and the recorded results, and leaves only its cost', async () => {
    const { app, user, id, userPath, tryOut } = await withTurn({
      instruction: 'Call fee.',
      crm: { host: 'a', token: unique('hush') },
    });
    await recado.api.settled();
    const stored = () =>
      Promise.all([recado.api.request('GET', `${userPath}/export`), admin('GET', `apps/${app}`)]).then(
        (all) => all.map(({ text }) => text),
      );
    const [before, { cost }] = [await stored(), await reportOf(app)];

    const dearer = await tryOut({ settings: { instruction: 'Call fee.', fee: 9, crm: { host: 'b' } } });
    expect(dearer.body).toMatchObject({ verdict: 'same', played: { reply: 'first: {"fee":1}' } });
    expect((await tryOut({ settings: { instruction: 'Call crm.' } })).body).toMatchObject({
      verdict: 'different_calls',
      played: {
        calls: [{ name: 'crm', unmatched: true, result: { error: expect.stringMatching(/^Not run/) } }],
      },
    });
    expect(await stored()).toEqual(before);

    await recado.api.settled();
    const report = await reportOf(app);
    expect(report).toMatchObject({ messages: 1, purposes: { evaluation: { calls: 4, unpricedCalls: 0 } } });
    expect(report.cost).toBeGreaterThan(cost);
    const { entries } = (await admin('GET', `audit?app=${app}&action=turn.tried`)).body;
    expect(entries).toMatchObject([0, 1].map(() => ({ userId: user, sessionId: id })));
  });

  test('wrong settings, those that a manager may not save, and an erased turn cost no model call', async () => {
    const token = unique('hush');
    const { app, userPath, tryOut } = await withTurn({ instruction: 'Say one.', crm: { host: 'a', token } });
    await put(app, { instruction: 'Say one.', crm: { host: 'b' } });
    const member = { name: 'Marta', role: 'manager', apps: [app] };
    const manager = as((await admin('PUT', `staff/${unique('manager')}`, member)).body.token);
    const mine = { settings: { instruction: 'Say two.', crm: {} } };
    expect((await tryOut(mine, manager)).body.played.reply).toBe('first: two');
    recado.gemini.asked.length = 0;

    const refusals = [
      [{ settings: { instruction: '', crm: {} } }, 400, /^settings\.instruction/],
      [{ settings: { ...mine.settings, crm: { host: 'b', token: `expired-${token}` } } }, 400, /^\[secret]/],
      [{ settings: { ...mine.settings, crm: { host: 'mine' } } }, 403, /crm\.host/],
      [{ version: 1 }, 403, /crm\.host/],
      [{ version: 9 }, 404, /no version 9/],
      [{ ...mine, version: 2 }, 400, /not both/],
    ];
    for (const [tried, status, detail] of refusals)
      expect(await tryOut(tried, manager)).toMatchObject({
        status,
        body: { detail: expect.stringMatching(detail) },
      });
    await recado.api.request('DELETE', userPath);
    expect((await turnsOf(app)).turns).toEqual([]);
    expect((await tryOut(mine, manager)).status).toBe(404);
    expect(recado.gemini.asked).toEqual([]);
    expect(recado.deployment.logs).not.toContain(token);
  });

  test('tries spend the budget, and are then refused', async () => {
    const { app, tryOut } = await withTurn({ instruction: 'Say one.' });
    await recado.api.settled();
    await put(app, { instruction: 'Say one.', monthly: (await reportOf(app)).cost * 1.5 });
    const unlimited = { settings: { instruction: 'Say two.' } };
    expect((await tryOut(unlimited)).status).toBe(200);
    await recado.api.settled();
    await until(
      'the refusal',
      async () => (await tryOut(unlimited)).body.type === 'urn:recado:problem:budget-reached',
    );
  });

  test('only a few turns are played at once, and a user is answered meanwhile', async () => {
    const { path, tryOut } = await withTurn({ instruction: 'Say one.' });
    let release = () => {};
    const released = new Promise((resolve) => {
      release = resolve;
    });
    recado.gemini.script = (asked) =>
      asked.message === 'first' ? released.then(() => instructed(asked)) : instructed(asked);
    const tries = Array.from({ length: 9 }, () => tryOut({}));
    try {
      expect((await Promise.race(tries)).status).toBe(429);
      expect((await recado.api.say(path, 'second')).reply.text).toBe('second: one');
    } finally {
      release();
    }
    expect((await Promise.all(tries)).map(({ body }) => body.verdict)).toContain('same');
  });

  test('recado eval plays the latest turns against the live version, a stored one or a file', async () => {
    const { app, path } = await withTurn({ instruction: 'Say one.' });
    await recado.api.say(newSession({ app }).path, 'second');
    const { id } = await recado.api.say(path, 'third');
    await recado.api.request('POST', `${path}/messages/${id}/feedback`, { score: -1 });
    await put(app, { instruction: 'Say two.' }, { share: 0 });
    const evaluate = (...args) =>
      run(recado.deployment, ['eval', '--app', app, ...args], { 'new.json': '{"instruction":"Call fee."}' });
    const replies = ({ stdout }) => JSON.parse(stdout).turns.map(({ played }) => played.reply);

    const [live, stored, file] = await Promise.all([
      evaluate('--json', '--limit', '2'),
      evaluate('--json', '--app-version', '2', '--thumbs-down'),
      evaluate('--settings', 'new.json'),
    ]);
    expect([live.code, replies(live)]).toEqual([0, ['second: one', 'third: one']]);
    expect([stored.code, replies(stored)]).toEqual([0, ['third: two']]);
    expect([file.code, file.stdout]).toEqual([1, expect.stringContaining('different calls: 3')]);
  });
}
