import { Api, unique } from '@recado/testing';
import { beforeEach, expect, test } from 'vitest';
import { lastPrompt, order } from '../behaviour/recado.ts';
import { post } from './post.ts';
import { echoOrObey, inSeconds, read, whatsAppUsers } from './whatsapp-users.ts';

export function identityTests(recado, whatsapp, telegram) {
  const { userPath, sessionPath, writes, trigger, settle } = whatsAppUsers(recado, whatsapp);
  const identityPath = (id, channel = 'whatsapp') => `identities/${channel}/${encodeURIComponent(id)}`;
  const link = (user, id, channel) =>
    recado.api.request('PUT', `${userPath(user)}/${identityPath(id, channel)}`);
  const holderOf = async (id) =>
    (await recado.api.request('GET', `/v1/apps/shop/${identityPath(id)}`)).body.userId;
  const exported = async (user) =>
    JSON.stringify((await recado.api.get(`${userPath(user)}/export`)).sessions);
  beforeEach(() => {
    recado.gemini.script = echoOrObey;
  });

  test('a phone number, in any form, finds the user whom WhatsApp knows by another id, to export and to erase', async () => {
    const person = whatsapp.newPerson({ phone: '551196660100' });
    await writes(person, 'my knee hurts');
    const user = `whatsapp:${person.userId}`;
    for (const form of ['551196660100', '+55 (11) 99666-0100', '0055 11 9666 0100', person.userId])
      expect(await holderOf(form)).toBe(user);
    expect((await recado.api.get(`${userPath(user)}/identities`)).identities).toEqual([
      { channel: 'whatsapp', id: '551196660100' },
      { channel: 'whatsapp', id: person.userId },
    ]);
    expect(await exported('whatsapp:+5511996660100')).toContain('my knee hurts');
    expect((await recado.api.request('GET', `/v1/apps/other/${identityPath(person.phone)}`)).status).toBe(
      404,
    );

    await recado.api.request('DELETE', userPath('whatsapp:5511996660100'));
    await settle();
    expect([await exported(user), await holderOf(person.phone)]).toEqual(['[]', undefined]);
  });

  test("what comes from a linked identity is its user's, until it is unlinked", async () => {
    const [ana, person, chat] = [unique('ana'), whatsapp.newPerson(), telegram.newChat()];
    await recado.api.say(sessionPath(ana, 'web'), 'on the web');
    expect([
      (await link(ana, `+${person.phone}`)).status,
      (await link(ana, chat.id, 'telegram')).status,
    ]).toEqual([204, 204]);
    await writes(person, 'on WhatsApp');
    await post(recado, 'shop/channels/telegram', telegram, telegram.message(chat, { text: 'on Telegram' }));
    await settle();
    expect(await exported(ana)).toMatch(/on Telegram.*on the web.*on WhatsApp/);

    await recado.api.request('DELETE', `${userPath(ana)}/${identityPath(person.phone)}`);
    await trigger(sessionPath(ana, `whatsapp:${person.phone}`), 'for Ana alone');
    await writes(person, 'a stranger');
    expect(read(person)).toEqual(['re: on WhatsApp', 're: a stranger']);
    expect(lastPrompt(recado)).not.toContain('on WhatsApp');
    expect(await holderOf(person.phone)).toBe(`whatsapp:${person.userId}`);
  });

  test("only a key links, and never a group or another user's number", async () => {
    const [ana, bea, person, free] = [
      unique('ana'),
      unique('bea'),
      whatsapp.newPerson(),
      whatsapp.newPerson(),
    ];
    await writes(person, 'hello');
    expect(await link(ana, person.phone)).toMatchObject({
      status: 409,
      text: expect.stringContaining(person.userId),
    });
    const both = await Promise.all([link(ana, free.phone), link(bea, free.phone)]);
    expect(both.map(({ status }) => status).sort()).toEqual([204, 409]);
    expect([(await link(ana, '-100', 'telegram')).status, (await link(ana, '99666-0100 x')).status]).toEqual([
      400, 400,
    ]);

    const { token } = (await recado.api.request('POST', `${userPath(ana)}/tokens`, {})).body;
    const byToken = await new Api(recado.api.url, token).request(
      'PUT',
      `${userPath(ana)}/${identityPath('+12025559999')}`,
    );
    expect(byToken.status).toBe(401);
  });

  test("a number that has passed to someone else shows them nothing of its former holder's", async () => {
    const former = whatsapp.newPerson();
    await writes(former, 'my code word is jabuticaba');
    const next = whatsapp.newPerson({ phone: former.phone });
    await writes(next, 'hello');
    expect(lastPrompt(recado)).not.toContain('jabuticaba');
    await trigger(sessionPath(`whatsapp:${former.userId}`), 'for the former');
    expect([read(next), read(former).at(-1)]).toEqual([['re: hello'], 're: for the former']);
    expect(await holderOf(former.phone)).toBe(`whatsapp:${next.userId}`);
  });

  test('a booking that is moved on WhatsApp has one reminder, on the channel that was asked for', async () => {
    const [ana, person] = [unique('ana'), whatsapp.newPerson()];
    const web = sessionPath(ana, 'web');
    await link(ana, person.phone);
    const remind = (text, at) => order('remind', { id: 'user:visit', channel: 'whatsapp', text, at });
    await recado.api.say(web, remind('on Monday', inSeconds(3_600)));
    await settle();
    const waitsOf = async () => (await recado.api.get(`${userPath(ana)}/export`)).waits ?? [];
    expect(await waitsOf()).toMatchObject([{ sessionId: `whatsapp:${person.phone}`, text: 'on Monday' }]);

    await writes(person, remind('on Friday', inSeconds(-1)));
    expect([await waitsOf(), read(person).at(-1)]).toEqual([[], 're: on Friday']);
  });

  test("a trigger for another channel runs in the user's session there, and is read where it was set", async () => {
    const [ana, person] = [unique('ana'), whatsapp.newPerson()];
    const web = sessionPath(ana, 'web');
    const refused = await recado.api.request('POST', `${web}/triggers`, {
      text: 'lost',
      channel: 'whatsapp',
    });
    expect(refused).toMatchObject({
      status: 400,
      text: expect.stringContaining('cannot be reached on whatsapp'),
    });

    await link(ana, person.phone);
    await writes(person, 'hello');
    const message = await trigger(web, 'confirm?', { id: 'ask', channel: 'whatsapp' });
    await trigger(web, 'confirm?', { id: 'ask', channel: 'whatsapp' });
    await trigger(sessionPath(ana, 'kiosk'), 'and parking?', { id: 'ask', channel: 'whatsapp' });
    expect(await recado.api.get(message)).toMatchObject({ status: 'answered', delivery: { status: 'sent' } });
    await writes(person, 'yes');
    expect(read(person)).toEqual(['re: hello', 're: confirm?', 're: and parking?', 're: yes']);
    expect(lastPrompt(recado)).toContain('re: confirm?');
  });
}
