import { Api, say, until, WhatsAppStandIn } from '@recado/testing';
import { expect, test } from 'vitest';
import { order } from '../model.ts';
import { APP, newSession } from '../upgrade.ts';

const WINDOW_CLOSED = 131047;
const UNDELIVERABLE = 131026;

const idOf = (entry) => entry.changes[0].value.messages[0].id;

/** One user's chat with the app. Its `person` exists once a step has used it. */
export function newChat(upgrade, name) {
  const id = `whatsapp:US.${name}`;
  let person: object | undefined;
  const chat = {
    ...newSession({ user: id, id }),
    get person() {
      person ??= upgrade.whatsapp.newPerson({ userId: `US.${name}` });
      return person;
    },
    watched() {
      upgrade.watchedSession(name, [], { user: id, id });
      return chat;
    },
    /** Posts a webhook as Meta does. */
    async post(...entries) {
      const body = upgrade.whatsapp.batch(...entries);
      const signature = upgrade.whatsapp.sign(body);
      const answer = await new Api(upgrade.api.url).request(
        'POST',
        `${APP}/channels/whatsapp`,
        body,
        signature,
      );
      expect(answer.status).toBe(200);
    },
    /** Gives the entry that was posted. */
    async send(content, fields) {
      const entry = upgrade.whatsapp.message(chat.person, content, fields);
      await chat.post(entry);
      return entry;
    },
    /** The same for a text, once all work is done. */
    async write(body, fields) {
      const entry = await chat.send({ text: { body } }, fields);
      await upgrade.api.settled();
      return entry;
    },
    async remind(text) {
      await upgrade.post(`${chat.path}/triggers`, { text });
      await upgrade.api.settled();
    },
    async bounce(code, ...sends) {
      await chat.post(...sends.map((sent) => upgrade.whatsapp.failure(sent, code)));
      await upgrade.api.settled();
    },
    /** Reminds a user whose window is closed. WhatsApp has yet to say that the words were lost. */
    async remindTooLate(...texts) {
      chat.person.isWindowOpen = false;
      for (const text of texts) await chat.remind(text);
    },
    bounceLost: () => chat.bounce(WINDOW_CLOSED, ...chat.person.lost),
    read: () =>
      chat.person.received.map(
        (sent) => sent.text?.body ?? sent.interactive?.body.text ?? `template ${sent.template.name}`,
      ),
  };
  return chat;
}

export function whatsApp(upgrade) {
  // WhatsApp takes this reply as two messages.
  const halves = ['a', 'z'].map((letter) => letter.repeat(3_000));
  upgrade.faults.model.push(({ message }) => message === 'at length' && say(halves.join(' ')));

  const held = newChat(upgrade, 'held').watched();
  upgrade.stores(async () => {
    await held.write('hello');
    await held.remindTooLate('one', 'two');
    await held.bounceLost();
  });

  test('words that were held for the 24-hour window go out when the user writes, with no second template', async () => {
    await held.remindTooLate('three');
    await held.bounceLost();
    expect(held.read()).toEqual(['re: hello', 'template news']);
    await held.write('what?');
    await held.write('thanks');
    expect(held.read().slice(2)).toEqual(['re: one', 're: two', 're: three', 're: what?', 're: thanks']);
  });

  const byPhone = newChat(upgrade, 'phone');
  upgrade.stores(() => byPhone.write('my knee hurts'));

  test("a user's phone number finds them, to export and to erase", async () => {
    const path = `${APP}/users/whatsapp:${byPhone.person.phone}`;
    expect(await upgrade.api.get(`${APP}/identities/whatsapp/+${byPhone.person.phone}`)).toEqual({
      userId: byPhone.user,
    });
    expect(JSON.stringify(await upgrade.api.get(`${path}/export`))).toContain('my knee hurts');
    await upgrade.api.request('DELETE', path);
    await upgrade.api.settled();
    expect(await upgrade.exportOf(byPhone)).toEqual({ sessions: [] });
  });

  const withdrawn = newChat(upgrade, 'withdrawn');
  upgrade.stores(async () => {
    await withdrawn.write('hello');
    withdrawn.person.isWindowOpen = false;
    await upgrade.post(`${withdrawn.path}/triggers`, { id: 'visit', text: 'tomorrow' });
    await upgrade.post(`${withdrawn.path}/triggers`, {
      id: 'user:later',
      text: 'later',
      at: new Date(Date.now() + 86_400_000).toISOString(),
    });
    await upgrade.api.settled();
    await withdrawn.bounceLost();
  });

  test('held words have a delivery and can be withdrawn, as can a trigger whose id is now shared', async () => {
    const statusOf = async () => (await upgrade.api.get(`${withdrawn.path}/messages/visit`)).delivery.status;
    expect(await statusOf()).toBe('pending');
    for (const id of ['visit', 'user:later'])
      await upgrade.api.request('DELETE', `${withdrawn.path}/triggers/${id}`);
    await withdrawn.write('what?');
    expect([withdrawn.read(), await statusOf()]).toEqual([
      ['re: hello', 'template news', 're: what?'],
      'suppressed',
    ]);
    expect((await upgrade.exportOf(withdrawn)).waits).toBeUndefined();
  });

  const late = newChat(upgrade, 'late').watched();
  upgrade.stores(async () => {
    await late.write('hello');
    await late.remindTooLate('one');
  });

  test('a reply that the window bounces after the upgrade is held, and then sent', async () => {
    await late.bounceLost();
    await late.write('what?');
    expect(late.read()).toEqual(['re: hello', 'template news', 're: one', 're: what?']);
  });

  const bounced = newChat(upgrade, 'bounced').watched();
  upgrade.stores(() => bounced.write('at length'));

  test.each([
    ['its tag', {}],
    ["WhatsApp's id alone", { biz_opaque_callback_data: undefined }],
  ])(
    'a part of a reply that fails after the upgrade, known by %s, is sent again from its dead letter',
    async (_, fields) => {
      const lost = bounced.person.received.shift();
      await bounced.bounce(UNDELIVERABLE, { ...lost, ...fields });
      const deadLetters = (await upgrade.deadLetters()).filter(({ user }) => user === bounced.user);
      expect(deadLetters).toMatchObject([{ error: expect.stringContaining(String(UNDELIVERABLE)) }]);
      await upgrade.admin('POST', 'dead-letters/retry', { ids: [deadLetters[0].id] });
      await upgrade.api.settled();
      expect([bounced.read().length, bounced.read()[1]]).toEqual([2, lost.text.body]);
    },
  );

  const quoter = newChat(upgrade, 'quoter').watched();
  const photo = { bytes: Buffer.from('a photo of a bill'), type: 'image/png' };
  const image = (caption) => ({ image: { ...upgrade.whatsapp.upload(photo), caption } });
  const written = {};
  upgrade.stores(async () => {
    written.text = await quoter.write('room 12');
    await quoter.write('at length');
    written.photo = await quoter.send(image('my bill'));
  });

  test("the user can quote the app's replies and their own messages", async () => {
    const [reply, , secondHalf] = quoter.person.received;
    const shown = [];
    for (const id of [reply.id, secondHalf.id, idOf(written.text), idOf(written.photo)]) {
      await quoter.write('this', { context: { id } });
      shown.push(upgrade.gemini.asked.at(-1).request.contents.at(-1).parts.at(-2).text);
    }
    expect(shown).toEqual([
      '[In reply to:\n> re: room 12\n]',
      expect.stringMatching(/^\[In reply to:\n> z{900}/),
      '[In reply to:\n> room 12\n]',
      '[In reply to:\n> my bill\n]',
    ]);
  });

  test('a message that WhatsApp delivers again is not answered again', async () => {
    const before = quoter.read();
    await quoter.post(written.text, written.photo);
    await upgrade.api.settled();
    expect(quoter.read()).toEqual(before);
  });

  const payer = newChat(upgrade, 'payer').watched();
  upgrade.stores(() => payer.write(order('pay', { amount: 5 })));

  test("a reminder goes to the session's address, and a button that was sent decides its approval", async () => {
    const [yes] = payer.person.received.at(-1).interactive.action.buttons;
    await payer.remind('please pay');
    await payer.send({ interactive: { type: 'button_reply', button_reply: yes.reply } });
    await upgrade.api.settled();
    expect(payer.read().slice(2)).toEqual(['re: please pay', '{"paid":5}']);
  });

  const halfSent = newChat(upgrade, 'half');
  let refusals = 0;
  upgrade.faults.whatsapp.push((body) => {
    const isSecondHalf = body.includes(halves[1]) && body.includes(halfSent.person.phone);
    return isSecondHalf && !upgrade.isResumed && ++refusals && { ...WhatsAppStandIn.error(2), status: 503 };
  });
  upgrade.interrupts(async () => {
    await halfSent.send({ text: { body: 'at length' } });
    await until('the second half is refused', () => refusals);
  });

  test('of a reply that was half sent at the stop, only the rest is sent', () => {
    expect(halfSent.read()).toEqual(halves);
  });

  const fetching = newChat(upgrade, 'fetching');
  const exports = {};
  upgrade.interrupts(async () => {
    let downloads = 0;
    upgrade.whatsapp.fileTrouble = () => ++downloads && upgrade.resumed;
    await fetching.send(image('slow photo'));
    await fetching.send({ text: { body: 'got it?' } });
    await until('the download has begun', () => downloads);
    exports.before = await upgrade.exportOf(fetching);
  });
  upgrade.inspects(async () => {
    exports.after = await upgrade.exportOf(fetching);
  });

  test('an attachment that was being fetched at the stop arrives, ahead of the next message', () => {
    expect(exports.before.pending).toHaveLength(2);
    expect(exports.after).toEqual(exports.before);
    expect(fetching.read()).toEqual(['re: slow photo', 're: got it?']);
    expect(upgrade.promptFor('slow photo')).toContain(photo.bytes.toString('base64'));
  });
}
