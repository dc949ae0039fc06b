import { expect, test } from 'vitest';

export function failures(upgrade) {
  const failed = upgrade.watchedSession('failed', ['m1']);
  upgrade.faults.model.push(({ message }) => message === 'refused' && !upgrade.isResumed && { status: 403 });
  upgrade.stores(() => upgrade.api.say(failed.path, 'refused', 'm1'));

  test('`recado retry` finds a failed message, and its answer goes to the channel', async () => {
    expect(await upgrade.outcomeOf(failed, 'm1')).toMatchObject({
      status: 'failed',
      reply: { text: 'Sorry.' },
    });
    await upgrade.command('retry', '--since', '1h');
    await upgrade.api.settled();
    expect(upgrade.delivered(failed).map(({ reply }) => reply.text)).toEqual(['Sorry.', 're: refused']);
  });

  const refused = upgrade.watchedSession('undeliverable', ['m1']);
  let stored = [];
  upgrade.faults.webhook.push((body) => body.includes(refused.id) && !upgrade.isResumed && { status: 400 });
  upgrade.stores(async () => {
    await upgrade.api.say(refused.path, 'hello', 'm1');
    await upgrade.api.settled();
    stored = await upgrade.deadLetters();
  });

  test('a dead letter is kept with its error, and its retry sends the reply', async () => {
    expect(stored).toMatchObject([{ error: expect.stringContaining('400') }]);
    expect([await upgrade.deadLetters(), upgrade.delivered(refused)]).toMatchObject([stored, []]);
    await upgrade.admin('POST', 'dead-letters/retry', { ids: [stored[0].id] });
    expect((await upgrade.api.settled()).deadLetters).toBe(0);
    expect(upgrade.delivered(refused)).toMatchObject([{ messageId: 'm1', reply: { text: 're: hello' } }]);
  });
}
