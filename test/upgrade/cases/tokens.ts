import { expect, test } from 'vitest';
import { order } from '../model.ts';
import { APP, newSession } from '../upgrade.ts';

export const mint = async (upgrade, { userPath }, claims) =>
  (await upgrade.post(`${userPath}/tokens`, { claims })).token;

export function tokens(upgrade) {
  const claims = { branch: 'Old Town' };
  const visitor = upgrade.watchedSession('visitor', ['m1', 'm2']);
  const [failed, erased] = [upgrade.watchedSession('claims', ['m1']), newSession()];
  const minted = new Map();
  const sayByToken = (session, text, id) =>
    upgrade.post(`${session.path}/messages?wait=60`, { id, text }, minted.get(session));
  const rate = (id, feedback) =>
    upgrade.post(`${visitor.path}/messages/${id}/feedback`, feedback, minted.get(visitor));
  const feedback = { score: -1, comment: 'Too slow \0' };
  const refused = order('whoami', { refused: true });
  let approval = '';

  upgrade.faults.model.push(({ message }) => message === refused && !upgrade.isResumed && { status: 403 });
  upgrade.stores(async () => {
    for (const session of [visitor, failed, erased])
      minted.set(session, await mint(upgrade, session, claims));
    await sayByToken(visitor, 'hello', 'm1');
    await rate('m1', feedback);
    await sayByToken(visitor, order('refund', { amount: 5 }), 'm2');
    approval = (await upgrade.outcomeOf(visitor, 'm2')).waitingFor[0].id;
    await sayByToken(failed, refused, 'm1');
    await upgrade.request('DELETE', erased.userPath);
  });

  test('a minted token works with its claims, unless its user was erased', async () => {
    expect(JSON.parse((await sayByToken(visitor, order('whoami'))).reply.text)).toEqual({ claims });
    await expect(sayByToken(erased, 'hello')).rejects.toThrow('401');
  });

  test("a failed message is retried with its token's claims", async () => {
    expect((await upgrade.outcomeOf(failed, 'm1')).status).toBe('failed');
    const retried = await upgrade.post(`${failed.path}/messages/m1/retry?wait=60`);
    expect(JSON.parse(retried.reply.text)).toEqual({ claims });
  });

  test('an approved tool gets the claims of the turn that asked for it', async () => {
    const { reply } = await upgrade.post(`${APP}/approvals/${approval}?wait=60`, { approved: true });
    expect(JSON.parse(reply.text)).toEqual({ refunded: 5, claims });
  });

  test('feedback stands, and can be changed and added to', async () => {
    expect((await upgrade.outcomeOf(visitor, 'm1')).feedback).toEqual(feedback);
    for (const id of ['m1', 'm2']) await rate(id, { score: 1 });
    expect((await upgrade.exportOf(visitor)).feedback).toMatchObject([
      { messageId: 'm1', score: 1 },
      { messageId: 'm2', score: 1 },
    ]);
  });
}
