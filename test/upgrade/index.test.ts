// The keyword index of 0.1.0 becomes the present one by itself. Without a key there are no vectors to hide a gap in it.
import { until } from '@recado/testing';
import { describe, expect, test } from 'vitest';
import { storesHolding } from './databases.ts';
import { V0_1, V0_2 } from './releases.ts';
import { canRun, KNOWLEDGE, newSession, textEvent, useUpgrade } from './upgrade.ts';

const withPhoto = {
  role: 'user',
  parts: [{ text: 'a varanda' }, { inlineData: { mimeType: 'image/png', data: 'Zm90b2dyYWZpYQ==' } }],
};

function keywordIndex(mode, releases) {
  const upgrade = useUpgrade(mode, releases, { GEMINI_API_KEY: '' });
  const [guest, erasedAtOnce, erasedLater] = [newSession(), newSession(), newSession()];
  const remember = ({ memory }, id, ...events) => upgrade.post(memory, { id, events });
  async function found(path, text) {
    const { mode: rankedBy, memories, results } = await upgrade.api.search(path, text);
    expect(rankedBy).toBe('keyword');
    return memories ?? results;
  }
  const firstFound = (path, text) => until(`${text} is found`, async () => (await found(path, text))[0]);

  upgrade.stores(async () => {
    // More than one block of the present index.
    const older = Array.from({ length: 1_200 }, (_, n) => textEvent(`nota n${n}`, { timestamp: n }));
    await remember(guest, 'notes', ...older);
    await remember(guest, 'stay', textEvent('ligue (11) 91234-5678'), textEvent('', { content: withPhoto }));
    await remember(erasedAtOnce, 'secret', textEvent('carambola'));
    await remember(erasedLater, 'secret', textEvent('jabuticaba'));
    await upgrade.request('PUT', `${KNOWLEDGE}/spa`, { text: 'Temos hidromassagem.' });
    await upgrade.api.settled();
    expect(await found(guest.memory, '11912345678')).toEqual([]);
  });
  upgrade.inspects(() => upgrade.request('DELETE', erasedAtOnce.userPath));

  test('what 0.1.0 indexed is found, also by spellings that it did not know', async () => {
    for (const n of [0, 600, 1_199])
      expect((await firstFound(guest.memory, `n${n}`)).text).toBe(`nota n${n}`);
    expect((await firstFound(guest.memory, '11912345678')).text).toBe('ligue (11) 91234-5678');
    expect((await firstFound(guest.memory, 'varanda')).content).toEqual(withPhoto);
    expect((await firstFound(erasedLater.memory, 'jabutciaba')).text).toBe('jabuticaba');
    expect((await firstFound(KNOWLEDGE, 'hidro')).docId).toBe('spa');
  });

  test.runIf(mode !== 'embedded')(
    'memory drops the second copy that 0.1.0 kept of an attachment',
    async () => {
      const { data } = withPhoto.parts[1].inlineData;
      const settings = { DATABASE_URL: upgrade.deployment.settings.MEMORY_DATABASE_URL };
      const tables = async () => (await storesHolding({ settings }, [data]))[data];
      await expect.poll(tables, { interval: 500, timeout: 30_000 }).toEqual(['agent_memories']);
    },
  );

  test('it can be erased and replaced', async () => {
    await upgrade.request('DELETE', erasedLater.userPath);
    await upgrade.request('PUT', `${KNOWLEDGE}/spa`, { text: 'Temos massagista.' });
    await upgrade.api.settled();
    expect((await firstFound(KNOWLEDGE, 'massagitsa')).docId).toBe('spa');
    expect([
      await found(erasedAtOnce.memory, 'carambola'),
      await found(erasedLater.memory, 'jabuticaba'),
      await found(KNOWLEDGE, 'hidro'),
    ]).toEqual([[], [], []]);
    if (mode !== 'embedded')
      expect(await storesHolding(upgrade.deployment, ['carambola', 'jabuticaba', 'hidromassagem'])).toEqual(
        {},
      );
  });
}

describe('from 0.1.0, embedded', () => keywordIndex('embedded', [V0_1]));
describe('from 0.1.0 through 0.2.0, embedded', () => keywordIndex('embedded', [V0_1, V0_2]));
describe.runIf(canRun('real servers'))('from 0.1.0, real servers', () =>
  keywordIndex('real servers', [V0_1]),
);
