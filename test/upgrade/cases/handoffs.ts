import { expect, test } from 'vitest';
import { order } from '../model.ts';

export function handoffs(upgrade) {
  const [waiting, helped] = ['waiting', 'helped'].map((name) => upgrade.watchedSession(name, ['m1']));
  const hasReplies = upgrade.format > 1;
  let storedAt = 0;
  upgrade.stores(async () => {
    for (const { path } of [waiting, helped]) {
      await upgrade.api.say(path, order('handoff', { reason: 'A cold room' }), 'm1');
      await upgrade.api.say(path, 'HELP');
    }
    if (hasReplies) await upgrade.post(`${helped.path}/replies`, { text: 'On my way.', author: 'Marta' });
    await upgrade.api.settled();
    storedAt = Date.now();
  });
  const listed = async ({ user }) =>
    (await upgrade.api.get('/v1/apps/shop/handoffs')).handoffs.find(({ userId }) => userId === user);

  test('a stored hand-off is listed, with its reason and its wait', async () => {
    for (const session of [waiting, helped])
      await expect.poll(() => listed(session), { timeout: 30_000 }).toMatchObject({ reason: 'A cold room' });
    expect(Date.parse((await listed(waiting)).waitingSince)).toBeLessThan(storedAt);
    if (!hasReplies) return;
    expect(await listed(helped)).toMatchObject({ assignee: 'Marta' });
    expect(await listed(helped)).not.toHaveProperty('waitingSince');
  });

  test('closing a stored hand-off answers what was left', async () => {
    const earlier = upgrade.delivered(waiting).length;
    for (const { path } of [waiting, helped]) await upgrade.post(`${path}/finish`);
    await upgrade.api.settled();

    expect(upgrade.delivered(waiting).slice(earlier)).toMatchObject([{ status: 'answered' }]);
    expect([await listed(waiting), await listed(helped)]).toEqual([undefined, undefined]);
  });
}
