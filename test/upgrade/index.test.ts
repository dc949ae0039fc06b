// The release's keyword index becomes the present one by itself, also after a step back.
import { fileURLToPath } from 'node:url';
import { userKey } from '@recado/contracts';
import { MODES, until, WebhookStandIn } from '@recado/testing';
import { afterAll, describe, expect, test } from 'vitest';
import { newSession, textEvent, useRecado } from '../behaviour/recado.ts';
import { placesHolding, query } from '../behaviour/stores.ts';
import { RELEASE, RELEASED_BIN } from './release.ts';

const webhook = await WebhookStandIn.start();
afterAll(() => webhook.close());

const KNOWLEDGE = '/v1/apps/shop/knowledge';
const PHOTO = 'Zm90b2dyYWZpYQ==';

describe.each(MODES)('%s', (mode) => {
  const recado = useRecado(mode, {
    bin: RELEASED_BIN,
    config: fileURLToPath(new URL('recado.config.mjs', import.meta.url)),
    settings: { RELEASE, GEMINI_API_KEY: '', ...webhook.settings },
  });
  const [guest, erased] = [newSession(), newSession()];
  const remember = ({ memory }, id, ...events) => recado.api.request('POST', memory, { id, events });
  async function found(path, text) {
    const { memories, results } = await recado.api.search(path, text);
    return memories ?? results;
  }
  const isFound = (path, text) => until(`${text} is found`, async () => (await found(path, text))[0]);
  async function switchTo(bin) {
    await recado.api.settled();
    await recado.deployment.kill();
    recado.deployment.bin = bin;
    await recado.deployment.startMissing();
  }
  const holding = (word) => placesHolding(recado.deployment, word);
  const withPhoto = {
    role: 'user',
    parts: [{ text: 'a varanda' }, { inlineData: { mimeType: 'image/png', data: PHOTO } }],
  };

  test('search answers throughout, and then finds what the release could not', async () => {
    const older = Array.from({ length: 1_200 }, (_, n) => textEvent(`nota n${n}`, { timestamp: n }));
    await remember(guest, 'notes', ...older);
    await remember(guest, 'stay', textEvent('ligue (11) 91234-5678'), textEvent('', { content: withPhoto }));
    await remember(erased, 'secret', textEvent('jabuticaba'));
    await recado.api.request('PUT', `${KNOWLEDGE}/spa`, { text: 'Temos hidromassagem.' });
    await recado.api.settled();
    expect(await found(guest.memory, '11912345678')).toEqual([]);

    await switchTo(undefined);
    const answers = [];
    await until('the phone number is found', async () => {
      answers.push((await found(guest.memory, 'n600'))[0]?.text);
      return (await found(guest.memory, '11912345678')).length > 0;
    });
    expect(new Set(answers)).toEqual(new Set(['nota n600']));
    await isFound(KNOWLEDGE, 'hidro');
    await isFound(erased.memory, 'jabutciaba');
    expect((await found(guest.memory, 'varanda'))[0].content).toEqual(withPhoto);
    if (mode !== 'embedded')
      expect((await holding(PHOTO)).filter((place) => /memor/.test(place))).toEqual(['agent_memories']);
  });

  test('what the release adds, replaces and erases after a step back is caught up with', async () => {
    await switchTo(RELEASED_BIN);
    expect(await found(guest.memory, 'varanda')).toHaveLength(1);
    await remember(guest, 'again', textEvent('estacionamento'));
    await recado.api.request('PUT', `${KNOWLEDGE}/spa`, { text: 'Temos massagista.' });
    await recado.api.request('DELETE', erased.userPath);

    await switchTo(undefined);
    await isFound(guest.memory, 'estacionamneto');
    await isFound(KNOWLEDGE, 'massagitsa');
    expect([await found(KNOWLEDGE, 'hidro'), await found(erased.memory, 'jabuticaba')]).toEqual([[], []]);
    if (mode === 'embedded') return;
    await until('no shelf holds what was removed', async () => {
      const left = await query(
        recado.deployment.settings.MEMORY_DATABASE_URL,
        "select shelf from memory_shelves where entries like '%jabuticaba%' or entries like '%hidromassagem%'",
        `select scope from memory_scopes where scope = '${userKey(erased)}'`,
      );
      return left.flat().length === 0;
    });
  });
});
