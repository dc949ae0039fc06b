import { expect, test } from 'vitest';
import { order } from '../model.ts';
import { APP, newSession } from '../upgrade.ts';

const inSeconds = (seconds) => new Date(Date.now() + seconds * 1_000).toISOString();

export function waits(upgrade) {
  const open = async ({ path }, name, args) =>
    (await upgrade.api.say(path, order(name, args))).waitingFor[0].id;
  const decide = (id, approved) => upgrade.post(`${APP}/approvals/${id}?wait=60`, { approved, by: 'Marta' });
  const callBack = (id, result) => upgrade.post(`${APP}/callbacks/${id}?wait=60`, { result });
  const ran = (session) => upgrade.runs(session).map(({ name, args }) => [name, args]);

  const guest = upgrade.watchedSession('approvals');
  const approvals = {};
  const listed = async () =>
    (await upgrade.api.get(`${APP}/approvals`)).approvals.filter(({ userId }) => userId === guest.user);
  upgrade.watch('approvals', listed);
  upgrade.stores(async () => {
    for (const amount of [1, 2, 3]) approvals[amount] = await open(guest, 'refund', { amount });
    await decide(approvals[1], true);
  });

  test('an open approval can be granted or refused, and a decided one runs nothing again', async () => {
    expect(await listed()).toMatchObject([{ args: { amount: 2 } }, { args: { amount: 3 } }]);
    expect((await decide(approvals[1], true)).reply.text).toBe('{"refunded":1}');
    await expect(decide(approvals[1], false)).rejects.toThrow('409');
    expect((await decide(approvals[2], true)).reply.text).toBe('{"refunded":2}');
    expect((await decide(approvals[3], false)).reply.text).toContain('refused');
    expect([ran(guest), await listed()]).toEqual([[1, 2].map((amount) => ['refund', { amount }]), []]);
  });

  const diner = upgrade.watchedSession('callback');
  let callback = '';
  upgrade.stores(async () => {
    callback = await open(diner, 'book', { guests: 2 });
    await upgrade.post(`${diner.path}/finish`);
  });

  test('an open callback takes its first result', async () => {
    for (const table of [7, 8]) expect((await callBack(callback, { table })).reply.text).toBe('{"table":7}');
    expect(ran(diner)).toEqual([['book', { guests: 2 }]]);
    expect(await upgrade.exportOf(diner)).not.toHaveProperty('waits');
  });

  const [sleeper, soon] = [upgrade.watchedSession('triggers', ['moved', 'withdrawn']), newSession()];
  const schedule = ({ path }, id, seconds) =>
    upgrade.post(`${path}/triggers`, { id, text: id, at: inSeconds(seconds) });
  upgrade.stores(async () => {
    for (const id of ['moved', 'withdrawn']) await schedule(sleeper, id, 3_600);
    await upgrade.api.say(
      sleeper.path,
      order('remind', { id: 'of-tool', text: 'of-tool', at: inSeconds(3_600) }),
    );
  });
  upgrade.interrupts(() => schedule(soon, 'wake', 10));

  test('a trigger fires at its time, and an open one can be moved or withdrawn', async () => {
    expect((await upgrade.outcomeOf(soon, 'wake')).reply.text).toBe('re: wake');
    expect((await upgrade.exportOf(sleeper)).waits).toHaveLength(3);
    await upgrade.request('DELETE', `${sleeper.path}/triggers/withdrawn`);
    await upgrade.api.say(sleeper.path, order('unremind', { id: 'of-tool' }));
    await schedule(sleeper, 'moved', 0);
    expect((await upgrade.outcomeOf(sleeper, 'moved')).reply.text).toBe('re: moved');
    expect((await upgrade.outcomeOf(sleeper, 'withdrawn')).status).toBe('cancelled');
    await upgrade.api.settled();
    expect(upgrade.delivered(soon)).toMatchObject([{ messageId: 'wake' }]);
    expect(await upgrade.exportOf(sleeper)).not.toHaveProperty('waits');
  });

  const handedOff = upgrade.watchedSession('kept');
  upgrade.stores(async () => {
    const [approval, booking] = [
      await open(handedOff, 'refund', { amount: 9 }),
      await open(handedOff, 'book'),
    ];
    await upgrade.post(`${handedOff.path}/handoff`, { reason: 'A complaint' });
    await upgrade.post(`${handedOff.path}/replies`, { text: 'Marta here.', author: 'Marta' });
    await decide(approval, true);
    await callBack(booking, { room: 12 });
    await upgrade.post(`${handedOff.path}/triggers?wait=60`, { text: 'check in' });
  });

  test('inputs that were kept during a hand-off are acted on once, in order, at the hand-back', async () => {
    expect((await upgrade.exportOf(handedOff)).kept).toMatchObject([
      { kind: 'decision', call: { name: 'refund', args: { amount: 9 } }, decision: { approved: true } },
      { kind: 'callback', result: { room: 12 } },
      { kind: 'trigger', text: 'check in' },
    ]);
    const earlier = upgrade.delivered(handedOff).length;
    for (const _twice of [1, 2]) await upgrade.post(`${handedOff.path}/handback`);
    await upgrade.api.settled();

    const replies = upgrade.delivered(handedOff).slice(earlier);
    expect(replies.map(({ reply }) => reply.text)).toEqual(['{"refunded":9}', '{"room":12}', 're: check in']);
    expect(upgrade.promptFor('check in')).toContain('Marta here.');
    expect(ran(handedOff).map(([name]) => name)).toEqual(['book', 'refund']);
    expect(await upgrade.exportOf(handedOff)).not.toHaveProperty('kept');
  });
}
