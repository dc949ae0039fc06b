import { say, unique, until } from '@recado/testing';
import { expect, test } from 'vitest';
import { createClient } from '../../dist/index.js';
import { newSession, obeys, order } from '../behaviour/recado.ts';

export const instructionIn = ({ request }) => request.systemInstruction.parts[0].text.split('\n')[0];
export const quotesInstruction = (asked) => say(instructionIn(asked));

export function versions(recado) {
  const { admin, put, tryPut, newApp } = recado;
  const post = (session, route, body) => recado.api.request('POST', `${session.path}/${route}`, body);
  const outcomeOf = (session, { body }) => recado.api.get(`${session.path}/messages/${body.id}?wait=60`);

  test.concurrent('an app answers as soon as it is put, with its knowledge, channel, origin, budget and retention', async () => {
    const origin = 'https://desk.example';
    const app = await newApp({
      hours: 'We open at nine.',
      hasWebhook: true,
      origin,
      monthly: 1,
      retentionDays: 2 / 86_400,
    });
    expect((await recado.api.search(`/v1/apps/${app}/knowledge`, 'open')).results).toMatchObject([
      { docId: 'hours' },
    ]);
    const session = newSession({ app });
    const first = await recado.api.request(
      'POST',
      `${session.path}/messages?wait=60`,
      { text: 'hello' },
      { origin },
    );
    expect(first.body).toMatchObject({ status: 'answered', appVersion: 1 });
    expect(first.headers.get('access-control-allow-origin')).toBe(origin);
    await post(session, 'messages', { text: 'again' });
    const isOfApp = ({ data }) => data.app === app && data.error?.code === 'budget_reached';
    await until('its webhook hears of the budget', () => recado.webhook().received.some(isOfApp));
    await until('it expires', async () => (await recado.api.request('GET', session.path)).status === 404);

    await put(app, { hours: 'We open at ten.' });
    expect((await recado.api.search(`/v1/apps/${app}/knowledge`, 'open')).results).toMatchObject([
      { text: expect.stringContaining('ten') },
    ]);
  });

  test.concurrent('each change is a version, a repeat is none, and a roll back takes one call', async () => {
    const { apps } = createClient({ url: recado.api.url, key: 'admin-key' });
    const app = await newApp({ instruction: 'One.' });
    const session = newSession({ app });
    recado.gemini.script = quotesInstruction;
    expect([await put(app, { instruction: 'Two.' }), await put(app, { instruction: 'Two.' })]).toEqual([
      2, 2,
    ]);
    expect(await recado.api.say(session.path, 'a')).toMatchObject({ reply: { text: 'Two.' }, appVersion: 2 });
    await apps.publish(app, 1);
    expect(await recado.api.say(session.path, 'b')).toMatchObject({ reply: { text: 'One.' }, appVersion: 1 });

    expect(await apps.get(app)).toMatchObject({
      ...{ template: 'desk', version: 1, settings: { instruction: 'One.' } },
      versions: [2, 1].map((version) => ({ version, by: 'Admin key' })),
    });
    expect((await admin('GET', 'apps')).body.apps).toContainEqual({
      name: app,
      template: 'desk',
      version: 1,
    });
    expect((await tryPut(app, {}, { basedOn: 2 })).status).toBe(409);
    expect((await admin('POST', `apps/${app}/publish`, { version: 3 })).status).toBe(404);
    expect(await recado.api.say(newSession().path, 'c')).not.toHaveProperty('appVersion');
  });

  test.concurrent('changes that come at once each get a version of their own', async () => {
    const app = await newApp();
    const made = await Promise.all([2, 3, 4, 5].map((fee) => put(app, { fee })));
    expect(made.sort()).toEqual([2, 3, 4, 5]);
  });

  test.concurrent.each([
    [{ fee: 'ten' }, /settings\.fee: .*expected number/],
    [{ instuction: 'Typo.' }, /settings\.instuction: .*no such setting/],
    [{ crm: { host: 'a', tokn: 'b' } }, /settings\.crm\.tokn/],
    [{ origin: 'desk.example' }, /browser\.origins\.0: must be an origin/],
    [{ model: 'openai/gpt-x' }, /OPENAI_API_KEY/],
    [{ model: 'gemini-other', monthly: 5 }, /no price for "gemini-other"/],
    [{ instruction: 'x'.repeat(300_000) }, /256 KiB/],
  ])('wrong settings are named, and change nothing (%#)', async (settings, detail) => {
    // In development, a model whose key is missing is replaced.
    if (settings.model?.startsWith('openai') && recado.deployment.mode === 'embedded') return;
    const [app, unborn] = [await newApp(), unique('app')];
    for (const name of [app, unborn])
      expect(await tryPut(name, settings)).toMatchObject({
        status: detail.source.includes('KiB') ? 413 : 400,
        body: { detail: expect.stringMatching(detail) },
      });
    expect((await admin('GET', `apps/${app}`)).body.versions).toHaveLength(1);
    expect((await post(newSession({ app: unborn }), 'messages', { text: 'hello' })).status).toBe(404);
  });

  test.concurrent('an unknown template, an app of the config and a first version with a share are refused', async () => {
    const refusals = [
      tryPut('new', {}, { template: 'constructor' }),
      tryPut('shop'),
      tryPut('new', {}, { share: 0.5 }),
    ];
    expect((await Promise.all(refusals)).map(({ status }) => status)).toEqual([400, 409, 400]);
  });

  test.concurrent('a share of the users gets a trial, keeps it as the share grows, and is reported apart', async () => {
    const app = await newApp({ instruction: 'Old.' });
    const sessions = Array.from({ length: 24 }, (_, at) => newSession({ app, user: `user-${at}` }));
    recado.gemini.script = quotesInstruction;
    async function inTrial(share) {
      expect(await put(app, { instruction: 'New.' }, { share })).toBe(2);
      const outcomes = await Promise.all(sessions.map(({ path }) => recado.api.say(path, 'hello')));
      for (const { reply, appVersion } of outcomes)
        expect(reply.text).toBe(appVersion === 2 ? 'New.' : 'Old.');
      return sessions.filter((_, at) => outcomes[at].appVersion === 2);
    }
    expect(await inTrial(0)).toEqual([]);
    const [few, more] = [await inTrial(0.5), await inTrial(0.6)];
    expect(more).toEqual(expect.arrayContaining(few));
    expect(few.length > 0 && few.length < sessions.length).toBe(true);

    const tried = few.length + more.length;
    const report = () => recado.api.get(`/v1/apps/${app}/report`);
    await until('all are counted', async () => (await report()).messages === 72);
    expect((await report()).versions).toMatchObject({ 1: { messages: 72 - tried }, 2: { messages: tried } });
  });

  test.concurrent('a turn runs wholly on the version that its message was accepted under', async () => {
    const app = await newApp({ instruction: 'Old.', fee: 1 });
    const session = newSession({ app });
    let isChanged = false;
    recado.gemini.script = (asked) => until('it has changed', () => isChanged).then(() => obeys(asked));
    const before = await post(session, 'messages', { text: order('fee') });
    await put(app, { instruction: 'New.', fee: 2 });
    const after = await post(session, 'messages', { text: order('fee') });
    isChanged = true;

    expect(await outcomeOf(session, before)).toMatchObject({ reply: { text: '{"fee":1}' }, appVersion: 1 });
    expect(await outcomeOf(session, after)).toMatchObject({ reply: { text: '{"fee":2}' }, appVersion: 2 });
    expect(recado.gemini.asked.map(instructionIn)).toEqual(['Old.', 'Old.', 'New.', 'New.']);
  });

  test.concurrent('an approval that was open during a change does what was shown', async () => {
    const app = await newApp({ fee: 5 });
    const session = newSession({ app });
    recado.gemini.script = obeys;
    const [{ id }] = (await recado.api.say(session.path, order('charge'))).waitingFor;
    await put(app, { fee: 50 });
    expect((await recado.api.get(`/v1/apps/${app}/approvals`)).approvals).toMatchObject([
      { text: 'Charge 5?' },
    ]);
    const decided = await recado.api.request('POST', `/v1/apps/${app}/approvals/${id}?wait=60`, {
      approved: true,
    });
    expect(decided.body).toMatchObject({ reply: { text: '{"charged":5}' }, appVersion: 1 });
  });
}
