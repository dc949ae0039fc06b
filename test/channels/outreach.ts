import { unique, until, WhatsAppStandIn } from '@recado/testing';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { lastPrompt } from '../behaviour/recado.ts';
import { deadLettersOf, retryDeadLetters } from './post.ts';
import { echoOrObey, inSeconds, read, whatsAppUsers } from './whatsapp-users.ts';

const RECALL = {
  channel: 'whatsapp',
  template: { name: 'recall', language: 'en' },
  text: 'Time for a check-up, {{1}}?',
};

export function outreachTests(recado, whatsapp, telegram, webhook) {
  const { userPath, sessionPath, writes, settle, report, isOptedOut } = whatsAppUsers(recado, whatsapp);
  const to = ({ phone, name }) => ({ to: `+${phone}`, params: [name] });
  const people = (count) => Array.from({ length: count }, () => whatsapp.newPerson());
  const countReached = (all) => all.filter(({ received }) => received.length > 0).length;
  async function start(recipients, fields = {}) {
    const path = `/v1/apps/shop/outreach/${unique('outreach')}`;
    const put = (body = { ...RECALL, recipients, ...fields }) => recado.api.request('PUT', path, body);
    expect((await put()).status).toBe(202);
    const progress = () => settle().then(() => recado.api.get(path));
    // The backlog does not count recipients that have not been started.
    const ended = () => until('it has ended', () => progress().then((now) => now.pending === 0 && now));
    return { path, put, progress, ended };
  }
  beforeEach(() => {
    recado.gemini.script = echoOrObey;
    whatsapp.refusesAtOnce = false;
    whatsapp.reports.length = 0;
  });

  test('a template goes out with no model call, is counted as it fares, and gives "yes" its meaning', async () => {
    const [ana, bea] = people(2);
    const { put, progress, ended } = await start([
      { to: ana.phone, params: ['Ana\nMaria'], state: { visit: 7 } },
      to(bea),
    ]);
    expect(await ended()).toMatchObject({ total: 2, sent: 2, delivered: 0 });
    expect([(await put()).status, (await put({ ...RECALL, recipients: [to(bea)] })).status]).toEqual([
      202, 409,
    ]);
    await report();
    await settle(whatsapp.status(ana.received[0], 'read'));
    expect([read(ana), recado.gemini.asked]).toEqual([['template recall Ana Maria'], []]);

    for (const text of ['yes', 'thanks']) await writes(ana, text);
    expect(lastPrompt(recado)).toMatch(
      /sent what follows to the user.*Time for a check-up, Ana Maria\?.*yes/,
    );
    expect((await recado.api.get(`${userPath(`whatsapp:${ana.phone}`)}/export`)).sessions).toMatchObject([
      { state: { visit: 7 } },
    ]);
    const counts = { total: 2, sent: 2, delivered: 2, read: 1, replied: 1, failed: 0 };
    expect(await progress()).toMatchObject(counts);

    await recado.api.request('DELETE', userPath(`whatsapp:${ana.userId}`));
    expect(await progress()).toMatchObject(counts);
  });

  test.each([true, false])(
    'a wrong recipient fails alone and is named, refused at once: %s',
    async (refusesAtOnce) => {
      whatsapp.refusesAtOnce = refusesAtOnce;
      const [good, out, bare] = people(3);
      const [full, stopped] = [131049, 131050].map((refusesMarketing) =>
        whatsapp.newPerson({ refusesMarketing }),
      );
      await recado.api.request('PUT', `${userPath(`whatsapp:${out.phone}`)}/opt-out`);
      const wrong = ['5.51E+12', '', '+12025558888'].map((to) => ({ to, params: ['x'] }));
      const { progress, ended } = await start([
        ...wrong,
        { to: bare.phone },
        to(full),
        to(stopped),
        to(out),
        to(good),
        { ...to(good), to: good.phone },
      ]);
      await ended();
      await report();
      await writes(full, 'hello');

      const { failures, ...counts } = await progress();
      expect(counts).toMatchObject({ total: 9, pending: 0, sent: 1, failed: 5, suppressed: 3, replied: 0 });
      expect(failures.map(({ to, detail }) => `${to}: ${detail}`)).toEqual(
        [/^5.51E\+12: .*no id/, /^: .*blank/, /8888: .*131026/, /needs 1 params/, /131049/].map((pattern) =>
          expect.stringMatching(pattern),
        ),
      );
      expect([read(good).length, read(out), await deadLettersOf(recado)]).toEqual([1, [], []]);
      expect(await isOptedOut(`whatsapp:${stopped.phone}`)).toBe(true);
    },
  );

  test("it keeps to the channel's rate, lets a live reply and a second outreach pass, and can be stopped", async () => {
    const [many, [live, single]] = [people(2_000), people(2)];
    const { tooFast } = whatsapp;
    const { path, progress } = await start(many.map(to));
    await until('it is under way', () => countReached(many) > 100);
    const write = writes(live, 'hello');
    await start([to(single)]);
    await until('both have passed it', () => countReached([live, single]) === 2);
    await recado.api.request('DELETE', path);
    await write;

    const { sent, suppressed, pending } = await progress();
    expect([sent, pending, whatsapp.tooFast]).toEqual([countReached(many), 0, tooFast]);
    expect(suppressed).toBeGreaterThan(0);
    expect(sent + suppressed).toBe(2_000);
  });

  test('one that is due later waits, and sends nothing to a user who was erased meanwhile or after it has expired', async () => {
    const [ana, bea, cid] = people(3);
    const later = await start([to(ana), to(bea)], { at: inSeconds(3) });
    const expired = await start([to(cid)], { at: inSeconds(-9), expiresAt: inSeconds(-1) });
    await recado.api.request('DELETE', userPath(`whatsapp:+${bea.phone}`));
    expect([await later.ended(), await expired.ended()]).toMatchObject([
      { sent: 1, suppressed: 1 },
      { expired: 1 },
    ]);
    expect([ana, bea, cid].map((person) => read(person).length)).toEqual([1, 0, 0]);
    expect(ana.received[0].at).toBeGreaterThanOrEqual(Date.parse((await later.progress()).at));
    expect(JSON.stringify(await recado.api.get(`${later.path}/recipients`))).not.toContain(bea.phone);
  });

  test('a recipient whose words wait behind the window does not stay pending once their session is deleted', async () => {
    const [ana] = people(1);
    const { progress } = await start([to(ana)], { template: undefined });
    await until('she is asked to write', () => read(ana).length > 0);
    expect(await progress()).toMatchObject({ pending: 1 });
    await recado.api.request('DELETE', sessionPath(`whatsapp:${ana.phone}`));
    expect([await progress(), read(ana)]).toMatchObject([{ pending: 0, suppressed: 1 }, ['template news']]);
  });

  test('one who says STOP while the words wait has not replied to them', async () => {
    const [ana] = people(1);
    const { ended } = await start([to(ana)], { template: undefined });
    await until('she is asked to write', () => read(ana).length > 0);
    await writes(ana, 'STOP');
    expect(await ended()).toMatchObject({ sent: 0, suppressed: 1, replied: 0 });
  });

  test('refusals that are not about a recipient pause it, and their retry sends each message once', async () => {
    const many = people(160);
    whatsapp.trouble = (body) => (body.includes('"template"') ? WhatsAppStandIn.error(190) : undefined);
    const { path, progress } = await start(many.map(to));
    const paused = await until('it pauses', () => recado.api.get(path).then((now) => now.waitsFor && now));
    expect([paused.waitsFor, paused.pending > 0]).toEqual([expect.stringContaining('dead letters'), true]);
    await settle();
    whatsapp.calm();
    await retryDeadLetters(recado);
    await until('all are sent', async () => (await progress()).sent === 160);
    expect(many.filter(({ received }) => received.length !== 1)).toEqual([]);
  });

  test("it stops at Meta's limit of people in a day, and says so", async () => {
    whatsapp.messagingLimit = 2;
    onTestFinished(() => void Object.assign(whatsapp, { messagingLimit: Number.POSITIVE_INFINITY }));
    const [path, few] = ['/v1/apps/clinica/outreach/limited', people(3)];
    for (const person of few) person.isWindowOpen = true;
    await recado.api.request('PUT', path, { ...RECALL, recipients: few.map(to) });
    await until('it waits', async () => (await recado.api.get(path)).waitsFor);
    const { problems } = await settle();
    expect(await recado.api.get(path)).toMatchObject({
      sent: 2,
      pending: 1,
      waitsFor: expect.stringContaining('2 people'),
    });
    expect(problems.map(({ detail }) => detail).join()).toContain('"limited"');
    await recado.api.request('DELETE', path);
  });

  test('a channel without templates is sent the text as it is', async () => {
    const [chat, user] = [telegram.newChat(), unique('user')];
    const params = ['*Ana* <b> _x_ {{1}}'];
    for (const [channel, to] of Object.entries({ telegram: String(chat.id), webhook: user }))
      await (await start([{ to, params }], { channel })).ended();
    const text = `Time for a check-up, ${params[0]}?`;
    expect(chat.received.map((sent) => sent.text)).toEqual([text]);
    expect(webhook.received.filter(({ data }) => data.userId === user)).toMatchObject([
      { data: { reply: { text } } },
    ]);
  });
}
