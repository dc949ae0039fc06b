// Triggers on a channel: what becomes of their words, and who wants none.
import { say, until } from '@recado/testing';
import { beforeEach, expect, test } from 'vitest';
import { lastPrompt, order } from '../behaviour/recado.ts';
import { deadLettersOf, dismissDeadLetters, retryDeadLetters } from './post.ts';
import { echoOrObey, inSeconds, read, whatsAppUsers } from './whatsapp-users.ts';

export function writingFirstTests(recado, whatsapp) {
  const { userPath, sessionPath, writes, trigger, settle, report, deliveryOf, isOptedOut } = whatsAppUsers(
    recado,
    whatsapp,
  );
  const byPhone = ({ phone }) => `whatsapp:${phone}`;
  const sessionOf = (person) => sessionPath(byPhone(person));
  const askedAbout = (text) => recado.gemini.asked.filter(({ message }) => message === text).length;
  async function whoHasWritten({ isWindowOpen = true } = {}) {
    const person = whatsapp.newPerson();
    await writes(person, 'oi');
    return Object.assign(person, { isWindowOpen, received: [] });
  }
  beforeEach(() => {
    recado.gemini.script = echoOrObey;
    whatsapp.refusesAtOnce = false;
    whatsapp.reports.length = 0;
  });

  test('a delivery is as far along as its slowest part, in whatever order the statuses come', async () => {
    const person = await whoHasWritten();
    recado.gemini.script = () => say(`${'a'.repeat(3_000)} ${'z'.repeat(3_000)}`);
    const message = await trigger(sessionOf(person), 'at length');
    const [a, z] = person.received;
    const seen = [];
    for (const [sent, status] of [
      [a, 'read'],
      [a, 'delivered'],
      [z, 'delivered'],
      [z, 'sent'],
      [z, 'read'],
    ]) {
      await settle(whatsapp.status(sent, status));
      seen.push((await deliveryOf(message)).status);
    }
    expect(seen).toEqual(['sent', 'sent', 'delivered', 'delivered', 'read']);
  });

  test('someone who never wrote gets the template, and the words when they answer it', async () => {
    const person = whatsapp.newPerson({ phone: '551197770100', dialledAs: '+5511997770100' });
    const message = await trigger(sessionPath('whatsapp:5511997770100'), 'your results');
    expect([read(person), await deliveryOf(message)]).toEqual([
      ['template news'],
      { status: 'pending', detail: expect.stringContaining('24-hour window') },
    ]);
    await writes(person, 'what?');
    await report();
    expect(read(person)).toEqual(['template news', 're: your results', 're: what?']);
    expect([await deliveryOf(message), lastPrompt(recado)]).toEqual([
      { status: 'delivered' },
      expect.stringContaining('your results'),
    ]);
  });

  test('without a template the delivery fails and says why, the model is told, and the dead letter can be dismissed', async () => {
    const other = whatsAppUsers(recado, whatsapp, 'other');
    const person = whatsapp.newPerson();
    const message = await other.trigger(other.sessionPath(byPhone(person)), 'your results');
    const why = expect.stringMatching(/24-hour window.*no template/);
    expect([await deliveryOf(message), await deadLettersOf(recado)]).toMatchObject([
      { status: 'failed', detail: why },
      [{ error: why }],
    ]);
    await dismissDeadLetters(recado);
    await other.writes(person, 'hello');
    expect([read(person), (await deliveryOf(message)).status]).toEqual([['re: hello'], 'failed']);
    expect(lastPrompt(recado)).toMatch(/never got the message to them that begins .{2}re: your results/);
  });

  test('words that fail and are then retried are sent, and the model learns both', async () => {
    const person = await whoHasWritten();
    const message = await trigger(sessionOf(person), 'one');
    await settle(whatsapp.failure(person.received.pop(), 131026));
    expect((await deliveryOf(message)).status).toBe('failed');
    await retryDeadLetters(recado);
    await writes(person, 'thanks');
    expect([read(person), await deliveryOf(message)]).toEqual([
      ['re: one', 're: thanks'],
      { status: 'sent' },
    ]);
    expect(lastPrompt(recado)).toMatch(/never got.*after all/);
  });

  test('words behind the window that are withdrawn or expired are never sent, and the model knows', async () => {
    const person = await whoHasWritten({ isWindowOpen: false });
    const session = sessionOf(person);
    const withdrawn = await trigger(session, 'withdrawn', { id: 'a' });
    const kept = await trigger(session, 'kept');
    const expired = await trigger(session, 'expired', { expiresAt: inSeconds(5) });
    await report();
    await recado.api.request('DELETE', `${session}/triggers/a`);
    expect((await deliveryOf(withdrawn)).status).toBe('suppressed');
    await until('it has expired', async () => (await deliveryOf(expired)).status === 'expired');

    await writes(person, 'what?');
    expect([read(person), (await deliveryOf(kept)).status]).toEqual([
      ['template news', 're: kept', 're: what?'],
      'sent',
    ]);
    expect(lastPrompt(recado)).toMatch(/never got.{1,60}re: withdrawn/);
  });

  test('a reminder that waits through a hand-off is not sent if it has expired or was withdrawn', async () => {
    const person = await whoHasWritten();
    const session = sessionOf(person);
    await recado.api.request('POST', `${session}/handoff`);
    await trigger(session, 'withdrawn', { id: 'a' });
    await trigger(session, 'kept');
    const expiresAt = inSeconds(2);
    await trigger(session, 'expired', { expiresAt });
    await recado.api.request('DELETE', `${session}/triggers/a`);
    await until('it has expired', () => Date.now() > Date.parse(expiresAt));
    await recado.api.request('POST', `${session}/handback`);
    await settle();
    expect([read(person), askedAbout('withdrawn'), askedAbout('expired')]).toEqual([['re: kept'], 0, 0]);
  });

  test('words that wait for a channel which is away are not sent once withdrawn', async () => {
    const person = await whoHasWritten();
    let tries = 0;
    whatsapp.trouble = () => ++tries && { status: 503 };
    await recado.api.request('POST', `${sessionOf(person)}/triggers`, { id: 'a', text: 'one' });
    await until('it was tried', () => tries);
    await recado.api.request('DELETE', `${sessionOf(person)}/triggers/a`);
    await settle();
    whatsapp.calm();
    await writes(person, 'hello');
    expect([read(person), (await deliveryOf(`${sessionOf(person)}/messages/a`)).status]).toEqual([
      ['re: hello'],
      'suppressed',
    ]);
  });

  test('a reminder that sets itself again still says its words', async () => {
    const person = await whoHasWritten();
    const again = order('remind', { id: 'daily', text: 'tomorrow', at: inSeconds(3_600) });
    await writes(person, order('remind', { id: 'daily', text: again, at: inSeconds(-1) }));
    expect(read(person)).toHaveLength(2);
  });

  test('beforeTrigger skips a trigger with no model call', async () => {
    const person = await whoHasWritten();
    const message = await recado.api.get(await trigger(sessionOf(person), 'over the cap'));
    expect([message.status, message.delivery, askedAbout('over the cap'), read(person)]).toEqual([
      'cancelled',
      undefined,
      0,
      [],
    ]);
  });

  test('STOP opts out only as the whole answer to what the business started, is confirmed once, and START undoes it', async () => {
    const person = await whoHasWritten();
    const session = sessionOf(person);
    await writes(person, 'stop');
    for (const answer of ['stop calling me Bob', 'Cancelar'])
      await trigger(session, 'news').then(() => writes(person, answer));
    expect(await isOptedOut(byPhone(person))).toBe(false);

    await trigger(session, 'news');
    person.received.length = 0;
    for (const text of ['  Parar! 🙏', 'STOP', 'what time is it']) await writes(person, text);
    const unwanted = await recado.api.get(await trigger(session, 'unwanted'));
    expect([read(person), unwanted.status, unwanted.delivery.status]).toEqual([
      [expect.stringContaining('write START'), 're: what time is it'],
      'cancelled',
      'suppressed',
    ]);
    expect(['  Parar! 🙏', 'STOP', 'unwanted'].map(askedAbout)).toEqual([0, 0, 0]);

    await writes(person, 'start');
    await trigger(session, 'wanted');
    expect(read(person).slice(2)).toEqual([expect.stringContaining('again'), 're: wanted']);
  });

  test('a STOP in answer to the template keeps the words that wait behind it from being sent', async () => {
    const person = whatsapp.newPerson();
    const message = await trigger(sessionOf(person), 'an offer');
    await writes(person, 'STOP');
    expect([read(person), (await deliveryOf(message)).status]).toEqual([
      ['template news', expect.stringContaining('START')],
      'suppressed',
    ]);
  });

  test("an opt-out outlives erasure under each of the user's ids, and is one app's alone", async () => {
    const person = await whoHasWritten();
    await recado.api.request('PUT', `${userPath(byPhone(person))}/opt-out`);
    await recado.api.request('DELETE', userPath(byPhone(person)));
    await trigger(sessionOf(person), 'unwanted');
    const inOther = whatsAppUsers(recado, whatsapp, 'other').isOptedOut(byPhone(person));
    expect([read(person), await isOptedOut(`whatsapp:${person.userId}`), await inOther]).toEqual([
      [],
      true,
      false,
    ]);
  });

  test("Meta's own signal opts out and in, by its time and not by its arrival", async () => {
    const person = whatsapp.newPerson();
    const now = Math.floor(Date.now() / 1000);
    const states = [];
    for (const [value, ago] of [
      ['stop', 30],
      ['resume', 10],
      ['stop', 20],
    ]) {
      await settle(whatsapp.preference(person, value, now - ago));
      states.push(await isOptedOut(byPhone(person)));
    }
    expect([states, read(person)]).toEqual([[true, false, false], []]);
  });

  test("an approval and a confirmation are in the app's language and words", async () => {
    const clinica = whatsAppUsers(recado, whatsapp, 'clinica');
    const person = whatsapp.newPerson();
    await clinica.writes(person, order('cancel', { id: 'a1' }));
    const { body, action } = person.received.at(-1).interactive;
    expect([body.text, ...action.buttons.map(({ reply }) => reply.title)]).toEqual([
      'Cancelar a consulta a1?',
      'Pode ser',
      '❌ Não',
    ]);
    expect((await recado.api.get('/v1/apps/clinica/approvals')).approvals).toMatchObject([
      { text: body.text, args: { id: 'a1' } },
    ]);

    await clinica.trigger(clinica.sessionPath(byPhone(person)), 'lembrete');
    await clinica.writes(person, 'sair');
    expect(read(person).at(-1)).toContain('escreva INICIAR');
  });
}
