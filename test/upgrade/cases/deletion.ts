import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { storesHolding, tablesHolding } from '../databases.ts';
import { order } from '../model.ts';
import { newSession, textEvent } from '../upgrade.ts';
import { newChat } from './whatsapp.ts';

const reversed = (word) => [...word].reverse().join('');

/**
 * Has the release store a word in each way that it can, in two sessions of the API and one of WhatsApp. Each word
 * says how it was stored, so a failure names what was left and where.
 */
function storeWords(upgrade, prefix) {
  const [session, words] = [newSession(), []];
  const [imported, other] = [newSession({ user: session.user }), newSession({ user: session.user })];
  const chat = newChat(upgrade, prefix);
  const word = (how) => words[words.push(prefix + how) - 1];
  const say = (text, id) => upgrade.api.say(session.path, text, id);

  upgrade.stores(async () => {
    await say(word('message'), 'm1');
    await say(order('reverse', { text: reversed(word('toolresult')) }));
    await say(order('set_state', { cart: word('state') }));
    const photo = { inlineData: { mimeType: 'image/png', data: randomBytes(100_000).toString('base64') } };
    await upgrade.post(`${session.path}/messages?wait=60`, { parts: [{ text: word('largeevent') }, photo] });
    await upgrade.post(session.memory, { id: imported.id, events: [textEvent(word('import'))] });
    if (upgrade.format > 1) {
      await say(`I like ${word('profile')}`);
      await say(`my locker code is ${word('recalled')}`);
      await say(order('refund', { reason: word('approval') }));
      await upgrade.post(`${session.path}/triggers?wait=60`, { text: word('trigger') });
      await upgrade.post(`${session.path}/messages/m1/feedback`, { score: 1, comment: word('feedback') });
    }
    await upgrade.api.finish(session.path);
    if (upgrade.format === 1) return;

    await upgrade.api.say(other.path, 'what is my locker code?');
    expect(JSON.stringify(await upgrade.api.get(other.path))).toContain(`${prefix}recalled`);
    await chat.write(word('whatsapp'));
    await chat.remindTooLate(word('held'));
    await chat.bounceLost();
    await upgrade.api.finish(chat.path);
  });
  return { words, other, sessions: [session, imported, ...(upgrade.format > 1 ? [chat] : [])] };
}

async function expectStored({ deployment }, words) {
  expect(Object.keys(await tablesHolding(deployment, words))).toEqual(words);
}

async function expectGone({ api, deployment }, words) {
  await api.settled();
  await expect.poll(() => storesHolding(deployment, words), { interval: 500, timeout: 10_000 }).toEqual({});
}

/** The id of an erased user stays in the event `user.erased`. */
async function expectOnlyInFeed({ deployment }, users) {
  const stores = async () => new Set(Object.values(await storesHolding(deployment, users)).flat());
  await expect.poll(stores, { interval: 500, timeout: 10_000 }).toEqual(new Set(['ingest_events']));
}

export function erasure(upgrade) {
  const erased = upgrade.watchedSession('erased', ['m1']);
  upgrade.watch('the memory of the erased user', () => upgrade.found(erased.memory, 'secret'));
  upgrade.stores(async () => {
    await upgrade.api.say(erased.path, 'a secret', 'm1');
    await upgrade.api.finish(erased.path);
    await upgrade.request('DELETE', erased.userPath);
  });

  test('a user whom the release erased has nothing, and can start afresh', async () => {
    expect([await upgrade.exportOf(erased), await upgrade.found(erased.memory, 'secret')]).toEqual([
      { sessions: [] },
      [],
    ]);
    expect(await upgrade.api.say(erased.path, 'hello again', 'm1')).toMatchObject({
      seq: 1,
      status: 'answered',
    });
  });

  const { words, sessions } = storeWords(upgrade, 'erased');

  test('erasing a user takes all that the release stored of them', async () => {
    const canSearchTables = upgrade.mode !== 'embedded';
    if (canSearchTables) await expectStored(upgrade, words);
    for (const session of sessions) {
      await upgrade.request('DELETE', session.userPath);
      await upgrade.api.settled();
      expect(await upgrade.exportOf(session)).toEqual({ sessions: [] });
      expect((await upgrade.api.search(session.memory, words.join(' '))).memories).toEqual([]);
    }
    if (!canSearchTables) return;
    await expectGone(upgrade, words);
    await expectOnlyInFeed(
      upgrade,
      sessions.map(({ user }) => user),
    );
  });
}

export function sessionDeletion(upgrade) {
  const { words, sessions, other } = storeWords(upgrade, 'deleted');

  test("a deleted and forgotten session's words are in no table of any database", async () => {
    await expectStored(upgrade, words);
    for (const { path, memory, id } of sessions) {
      await upgrade.api.request('DELETE', path);
      await upgrade.request('DELETE', `${memory}/${encodeURIComponent(id)}`);
    }
    await expectGone(upgrade, words);
    expect((await upgrade.api.say(other.path, 'still here')).reply.text).toBe('re: still here');
  });
}
