import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { order } from '../model.ts';
import { newSession } from '../upgrade.ts';

const photo = (bytes) => ({
  inlineData: { mimeType: 'image/png', data: randomBytes(bytes).toString('base64') },
});

export function sessions(upgrade) {
  const shopper = upgrade.watchedSession('shopper', ['m1', 'm2', 'odd']);
  // A migration that reads stored JSON as `jsonb` fails on a NUL or a lone surrogate.
  const odd = 'nul \0, half \ud83d, whole 🙂, quote " and slash \\u0000';
  upgrade.stores(async () => {
    await upgrade.request('PUT', shopper.path, { state: { 'user:size': 42, step: 1 } });
    await upgrade.api.say(shopper.path, order('reverse', { text: 'desserts' }), 'm1');
    await upgrade.api.say(
      shopper.path,
      order('set_state', { 'user:colour': 'green', cart: ['boots'] }),
      'm2',
    );
    await upgrade.api.say(shopper.path, odd, 'odd');
  });

  test('a message id still gives the original message, and refuses another body', async () => {
    const again = await upgrade.send(shopper, 'm1', order('reverse', { text: 'desserts' }));
    expect(again).toEqual(upgrade.before[`${shopper.path}/messages/m1`]);
    expect(again).toMatchObject({ seq: 1, reply: { text: '{"reversed":"stressed"}' } });
    expect(await upgrade.send(shopper, 'odd', odd)).toMatchObject({ seq: 3, status: 'answered' });
    await expect(upgrade.send(shopper, 'm1', 'other')).rejects.toThrow('409');
  });

  test('a session goes on in order, with its calls, results and state', async () => {
    expect(await upgrade.api.say(shopper.path, 'and now?', 'm3')).toMatchObject({
      seq: 4,
      status: 'answered',
    });
    expect(upgrade.promptFor('and now?')).toMatch(/functionCall.*desserts.*functionResponse.*stressed/);
    const ofUser = { 'user:size': 42, 'user:colour': 'green' };
    expect((await upgrade.api.get(shopper.path)).state).toEqual({ ...ofUser, step: 1, cart: ['boots'] });
    await upgrade.api.settled();
    expect(upgrade.delivered(shopper).map(({ messageId }) => messageId)).toEqual(['m1', 'm2', 'odd', 'm3']);
    expect(upgrade.runs(shopper)).toHaveLength(2);
  });

  const stateOnly = upgrade.watchedSession('state');
  upgrade.stores(() => upgrade.request('PUT', stateOnly.path, { state: { 'user:size': 37 } }));

  test("`user:` state reaches the user's next session", async () => {
    await upgrade.api.say(newSession({ user: stateOnly.user }).path, 'my size?');
    expect(upgrade.promptFor('my size?')).toContain('Size: 37.');
    expect(await upgrade.api.get(`${stateOnly.userPath}/state`)).toEqual({ state: { 'user:size': 37 } });
  });

  const handedOff = upgrade.watchedSession('handed', ['m1']);
  upgrade.stores(() => upgrade.api.say(handedOff.path, order('handoff', { reason: 'asked' }), 'm1'));

  test('a session stays with the person until the hand-back', async () => {
    expect((await upgrade.api.say(handedOff.path, 'anyone?')).status).toBe('handed_off');
    await upgrade.post(`${handedOff.path}/handback`);
    expect((await upgrade.api.say(handedOff.path, 'back')).reply.text).toBe('re: back');
  });

  // Format 2 keeps an event over 64 KiB out of the facts that it retains for replay.
  const photos = { small: photo(300), large: photo(100_000) };
  const [album, deleted] = ['album', 'deleted'].map((name) =>
    upgrade.watchedSession(name, ['small', 'large']),
  );
  for (const session of [album, deleted]) {
    upgrade.watch(`the photos of ${session.user}`, () => upgrade.found(session.memory, 'balcony'));
    upgrade.stores(async () => {
      for (const [id, part] of Object.entries(photos))
        await upgrade.post(`${session.path}/messages?wait=60`, {
          id,
          parts: [{ text: `balcony ${id}` }, part],
        });
      await upgrade.api.finish(session.path);
      if (session === deleted) await upgrade.request('DELETE', session.path);
    });
  }

  test('attachments are whole in memory, in the export and in the next prompt', async () => {
    for (const session of [album, deleted]) {
      const [large, small] = await upgrade.found(session.memory, 'balcony');
      expect([small.content.parts[1], large.content.parts[1]]).toEqual([photos.small, photos.large]);
      expect(JSON.stringify(await upgrade.exportOf(session))).toContain(photos.large.inlineData.data);
    }
    await upgrade.api.say(album.path, 'which is nicer?');
    for (const { inlineData } of Object.values(photos))
      expect(upgrade.promptFor('which is nicer?')).toContain(inlineData.data);
  });

  test('a finished session is archived again with only its new events, and a deleted one stays deleted', async () => {
    await upgrade.api.say(album.path, 'terrace');
    await upgrade.api.finish(album.path);
    expect(await upgrade.textsFound(album.memory, 'terrace')).toEqual(['re: terrace', 'terrace']);
    expect(await upgrade.found(album.memory, 'balcony')).toEqual(
      upgrade.before[`the photos of ${album.user}`],
    );
    expect((await upgrade.api.request('GET', deleted.path)).status).toBe(404);
  });
}
