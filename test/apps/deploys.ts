import { until } from '@recado/testing';
import { expect, test } from 'vitest';
import { newSession, obeys, order } from '../behaviour/recado.ts';
import { tokenLengthIn } from './access.ts';
import { FIRST_KEY } from './suite.ts';

export function deploys(recado) {
  const { admin, put, newApp } = recado;
  async function deploy(settings) {
    await recado.deployment.kill('', 'SIGTERM');
    Object.assign(recado.deployment.settings, settings);
    await recado.deployment.startMissing();
  }
  const problemsOf = async (app) =>
    (await recado.api.get('/v1/status')).problems.filter(
      ({ kind, detail }) => kind === 'app' && detail.includes(app),
    );

  test('an app that a new template refuses waits alone, and goes on once it is mended. The secret key changes too', async () => {
    const [broken, sound] = await Promise.all([
      newApp({ fee: 90 }),
      newApp({ crm: { host: 'a', token: 'hush-1' } }),
    ]);
    const [session, approving] = [newSession({ app: broken }), newSession({ app: broken })];
    recado.gemini.script = obeys;
    const [approval] = (await recado.api.say(approving.path, order('charge'))).waitingFor;
    await deploy({ MAX_FEE: '50', RECADO_SECRET_KEY: `the-second-secret-key,${FIRST_KEY}` });

    expect(await problemsOf(broken)).toMatchObject([
      { detail: expect.stringMatching(/its messages wait: settings\.fee/) },
    ]);
    expect((await admin('GET', `apps/${broken}`)).body.problem).toMatch(/settings\.fee/);
    const sent = await recado.api.request('POST', `${session.path}/messages?wait=1`, { text: order('fee') });
    expect(sent.body.status).toBe('pending');
    expect(await tokenLengthIn(recado, sound)).toBe(6);

    await put(broken, { fee: 9 });
    expect(await recado.api.get(`${session.path}/messages/${sent.body.id}?wait=60`)).toMatchObject({
      reply: { text: '{"fee":9}' },
      appVersion: 2,
    });
    await until('the problem is over', async () => (await problemsOf(broken)).length === 0);
    expect((await admin('POST', `apps/${broken}/publish`, { version: 1 })).status).toBe(400);
    // It was approved as "Charge 90?", which no version can do any more.
    const decided = await recado.api.request('POST', `/v1/apps/${broken}/approvals/${approval.id}?wait=60`, {
      approved: true,
    });
    expect(decided.body).toMatchObject({ status: 'failed', error: { code: 'tool_changed' } });

    await deploy({ RECADO_SECRET_KEY: 'the-second-secret-key' });
    expect(await tokenLengthIn(recado, sound)).toBe(6);
  });

  test('a wrong secret key stops the start with one line, and a lost one leaves the secrets to be entered again', async () => {
    const app = await newApp({ crm: { host: 'a', token: 'hush-1' } });
    const { deployment } = recado;
    await deployment.kill('', 'SIGTERM');
    deployment.settings.RECADO_SECRET_KEY = 'some-other-secret-key';
    await expect(deployment.startMissing()).rejects.toThrow();
    const [, ingest] = [...deployment.processes].find(([services]) => services.includes('ingest'));
    await ingest.exited;
    const [, lost] = /^[^\n]*RECADO_SECRET_KEY lacks the key[^\n]*"(lost:\w+)"[^\n]*\n$/.exec(ingest.stderr);

    await deploy({ RECADO_SECRET_KEY: `some-other-secret-key,${lost}` });
    expect((await admin('GET', `apps/${app}`)).body).toMatchObject({
      secrets: [],
      problem: expect.stringContaining('crm.token'),
    });
    await put(app, { crm: { host: 'a', token: 'hush-22' } });
    recado.gemini.script = obeys;
    expect(await tokenLengthIn(recado, app)).toBe(7);
  });
}
