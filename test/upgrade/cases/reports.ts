import { Api } from '@recado/testing';
import { expect, test } from 'vitest';
import { order } from '../model.ts';

const APP = '/v1/apps/counted';

export function reports(upgrade) {
  const [alone, helped, open] = ['alone', 'helped', 'open'].map((user) => `${APP}/users/${user}/sessions/s`);
  const hasReplies = upgrade.format > 1;
  let storedAt = 0;
  upgrade.stores(async () => {
    await upgrade.api.say(alone, order('reverse', { text: 'abc' }), 'm1');
    await upgrade.api.say(alone, 'thanks');
    await upgrade.api.say(helped, order('handoff'));
    await upgrade.api.say(helped, 'HELP');
    await upgrade.api.say(open, 'hello');
    if (hasReplies) {
      await upgrade.post(`${alone}/messages/m1/feedback`, { score: -1 });
      await upgrade.post(`${helped}/replies`, { text: 'On my way.' });
    }
    for (const path of [alone, helped]) await upgrade.post(`${path}/finish`);
    storedAt = Date.now();
  });

  test('the report counts what was stored, and a conversation that was open goes on', async () => {
    await upgrade.api.say(open, 'me again');
    await upgrade.api.finish(open);
    const report = await upgrade.api.get(`${APP}/report`);
    expect(report).toMatchObject({
      ...{ conversations: 3, ended: 3, resolved: 2, messages: 6, handoffs: 1, failed: 0, outputTokens: 30 },
      tools: { reverse: { calls: 1, errors: 0 } },
      handoffWait: { count: Number(hasReplies) },
      feedback: { down: Number(hasReplies) },
      channels: { unknown: { messages: 5 }, api: { messages: 1 } },
    });
    expect(Date.parse(report.wholeSince)).toBeGreaterThan(storedAt);

    const dashboard = new Api(/The dashboard is at (\S+)/.exec(upgrade.deployment.logs)[1], 'admin-key');
    const behind = `app=counted&figure=tools&name=reverse&from=${report.from}&to=${report.to}&timeZone=UTC`;
    expect((await dashboard.get(`/api/report/sessions?${behind}`)).sessions).toMatchObject([
      { user: 'alone' },
    ]);
  });
}
