// What the overview says of a problem while it lasts, and after it has ended.
import { say, until } from '@recado/testing';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { newSession } from '../behaviour/recado.ts';
import { operatorIn } from './operator.ts';

export function problems(recado, tab, dashboard, webhook) {
  const { open, enter, see, takePhone, expectToFit } = operatorIn(tab);
  beforeEach(takePhone);

  const problemAbout = (text) =>
    until(`a problem names ${text}`, async () =>
      (await recado.api.get('/v1/status')).problems.find(({ detail }) => detail.includes(text)),
    );
  const ended = (text) =>
    tab.page.getByRole('region', { name: 'Recent problems' }).getByRole('listitem').filter({ hasText: text });
  const timesIn = (item) =>
    item.locator('time').evaluateAll((times) => times.map(({ dateTime }) => dateTime));

  test('a 503 and then a 403 have their own times, and are listed though no page was open', async () => {
    const { path } = newSession({ app: 'restless' });
    const starts = [];
    for (const [status, message] of [
      [503, 'busy today'],
      [403, 'revoked today'],
    ]) {
      recado.gemini.script = () => ({ status, message });
      await recado.api.say(path, 'oi');
      starts.push((await problemAbout(message)).since);
    }
    recado.gemini.script = () => say('ok');
    await recado.api.say(path, 'oi');
    expect(starts[1] > starts[0]).toBe(true);

    await open('');
    await see('A model is failing', ended('revoked today'));
    expect(await timesIn(ended('busy today'))).toEqual(starts);
    const [start, end] = await timesIn(ended('revoked today'));
    expect([start, end > start]).toEqual([starts[1], true]);
    await expectToFit();
  });

  test('a failed turn counts once, while its fallback reply is not delivered and after', async () => {
    const session = newSession({ app: 'hooked' });
    const card = (name) => tab.page.getByRole('region', { name });
    const listed = async (lacks) =>
      (await dashboard.get(`/api/unanswered?lacks=${lacks}`)).sessions.filter(
        ({ user }) => user === session.user,
      );
    onTestFinished(() => {
      webhook.trouble = () => undefined;
    });
    webhook.trouble = () => ({ status: 500 });
    recado.gemini.script = () => ({ status: 403 });
    await recado.api.say(session.path, 'oi');
    await until('it is not delivered', async () => (await listed('undelivered')).length);
    expect(await listed('waiting,undelivered,failed,fallback')).toMatchObject([{ lack: 'undelivered' }]);

    await open('');
    await see(session.user, card('Waiting now'));
    await card('No real answer').getByText(session.user).waitFor({ state: 'detached' });
    webhook.trouble = () => undefined;
    await see(session.user, card('No real answer'));

    // A reminder that is withheld answers nothing.
    await recado.api.request('PUT', `${session.userPath}/opt-out`);
    const { body } = await recado.api.request('POST', `${session.path}/triggers?wait=60`, {
      text: 'Remind them',
    });
    expect([body.status, await listed('failed')]).toMatchObject(['cancelled', [{ lack: 'failed' }]]);
    recado.gemini.script = () => say('ok');
    const ids = { app: session.app, user: session.user, session: session.id };
    expect((await dashboard.request('POST', '/api/session/retry', ids)).body).toEqual({ retried: 1 });
    await recado.api.settled();
  });

  test('a queue that is paused or limited in Bull Board is named, and listed afterwards', async () => {
    const set = async (what, body = {}) =>
      expect((await dashboard.request('PUT', `/queues/api/queues/turns/${what}`, body)).status).toBeLessThan(
        300,
      );
    const alert = (title) => tab.page.getByRole('alert').filter({ hasText: title });
    const lift = async () => {
      await set('concurrency', { concurrency: 0 });
      await set('rate-limit', {});
      await set('resume');
    };
    onTestFinished(lift);
    await set('concurrency', { concurrency: 1 });
    await set('rate-limit', { max: 5, duration: 2_000 });
    await set('pause');
    const session = newSession({ app: 'patient' });
    await recado.api.request('POST', `${session.path}/messages`, { id: 'm', text: 'oi' });

    await open('');
    await see('The queue turns is limited to 1 job(s) at a time', alert('A queue is limited'));
    await see('The queue turns is limited to 5 job(s) in 2 s', alert('A queue is limited'));
    await see(/the queue turns is paused/, alert('A queue is paused'));
    await expectToFit();
    await set('resume');
    await see('Limited', tab.page.getByRole('listitem', { name: 'agent' }));

    await lift();
    await alert('A queue is limited').waitFor({ state: 'detached' });
    await enter(tab.page.getByRole('button', { name: /^Show all/ }));
    await see('A queue is limited', ended('1 job(s) at a time'));
    await see('A queue is paused', ended('turns is paused'));
    expect(await recado.api.get(`${session.path}/messages/m?wait=60`)).toMatchObject({ status: 'answered' });
  });
}
