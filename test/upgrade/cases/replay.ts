// These come last, since they replay and lose what the other cases have stored.
import { expect, test } from 'vitest';
import { loseDatabase } from '../databases.ts';
import { order } from '../model.ts';

export function replay(upgrade) {
  /** How often the model, a tool or a channel has been called. */
  const effects = () => [
    upgrade.gemini.asked.length,
    upgrade.runs().length,
    upgrade.webhook.received.length,
    sentToWhatsApp,
  ];
  let sentToWhatsApp = 0;
  upgrade.faults.whatsapp.push((body) => {
    if (body.includes('"recipient_type"')) sentToWhatsApp++;
  });

  /** Does the damage, if any, and replays. The replay may have no effect outside Recado. */
  async function replayInto(services, damage) {
    const { deadLetters } = await upgrade.api.settled();
    const before = effects();
    await damage?.();
    for (const service of services) {
      await upgrade.command('replay', service, '--all');
      expect(await upgrade.api.settled()).toMatchObject({ deadLetters });
    }
    expect(effects()).toEqual(before);
  }

  test('a replay into every service changes nothing, and calls no model, tool or channel', async () => {
    await upgrade.api.settled();
    const before = await upgrade.readWatched();
    await replayInto(['agent', 'memory', 'embedding', 'ingest']);
    expect(await upgrade.readWatched()).toEqual(before);
  });

  if (upgrade.mode !== 'real servers') return;

  test("a replay rebuilds memory's emptied database", async () => {
    const before = await upgrade.readWatched();
    await replayInto(['memory'], () => loseDatabase(upgrade.deployment, 'memory'));
    expect(await upgrade.readWatched()).toEqual(before);
  });

  const session = upgrade.watchedSession('replayed');
  const photo = { inlineData: { mimeType: 'image/png', data: 'cGhvdG8='.padStart(100_000, 'A') } };
  const question = order('reverse', { text: 'drawer' });
  upgrade.stores(async () => {
    await upgrade.api.say(session.path, question);
    await upgrade.post(`${session.path}/messages?wait=60`, { parts: [photo, { text: 'a photo' }] });
  });

  test("a replay gives the agent's emptied database each message and reply", async () => {
    await replayInto(['agent'], () => loseDatabase(upgrade.deployment, 'agent'));
    expect((await upgrade.api.get(session.path)).events.map(({ content }) => content.parts)).toEqual([
      [{ text: question }],
      [{ text: '{"reversed":"reward"}' }],
      [photo, { text: 'a photo' }],
      [{ text: 're: a photo' }],
    ]);
    expect(await upgrade.api.say(session.path, 'and now?')).toMatchObject({ seq: 3, status: 'answered' });
  });
}
