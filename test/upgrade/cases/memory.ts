import { Api } from '@recado/testing';
import { expect, test } from 'vitest';
import { dashboardUrl } from '../../browser/operator.ts';
import { APP, KNOWLEDGE, newSession, textEvent } from '../upgrade.ts';

export function memory(upgrade) {
  const importer = upgrade.watchedSession('importer');
  const imported = { id: 'older', state: { plan: 'gold' }, events: [textEvent('jabuticaba jam')] };
  upgrade.watch('the import', () => upgrade.found(importer.memory, 'jabuticaba'));
  upgrade.stores(() => upgrade.post(importer.memory, imported));

  test('an import is found by its vector too, and importing it again adds only its new events', async () => {
    expect(await upgrade.api.search(importer.memory, 'jabuticaba')).toMatchObject({
      mode: 'hybrid',
      memories: [{ sessionId: 'older', text: 'jabuticaba jam' }],
    });
    const grown = { ...imported, events: [...imported.events, textEvent('jabuticaba wine')] };
    await upgrade.post(importer.memory, grown);
    await upgrade.api.settled();
    expect((await upgrade.exportOf(importer)).sessions).toMatchObject([grown]);
    expect(await upgrade.textsFound(importer.memory, 'jabuticaba')).toEqual([
      'jabuticaba jam',
      'jabuticaba wine',
    ]);
  });

  const put = (id, text) => upgrade.request('PUT', `${KNOWLEDGE}/faq-${id}`, { text });
  for (const word of ['Returns', 'Parking', 'Sauna', 'nine'])
    upgrade.watch(`knowledge of ${word}`, () => upgrade.found(KNOWLEDGE, word));
  upgrade.watch('documents', async () => (await upgrade.api.get(`${APP}/documents?prefix=faq-`)).documents);
  upgrade.stores(async () => {
    await put('returns', 'Returns take 10 days.');
    await put('returns', 'Returns take 30 days.');
    await put('parking', 'Parking is free.');
    await put('sauna', 'Sauna is upstairs.');
    await upgrade.request('DELETE', `${KNOWLEDGE}/faq-sauna`);
  });

  // Separate workers have no dashboard among them.
  test.skipIf(upgrade.mode === 'real servers')('knowledge is listed by its titles', async () => {
    const listed = await new Api(dashboardUrl(upgrade), 'admin-key').get(
      '/api/knowledge?app=shop&text=hours',
    );
    expect(listed.documents).toMatchObject([{ title: 'Hours', chars: 16, config: 'unchanged' }]);
  });

  test('knowledge has its latest versions, and can be replaced and deleted', async () => {
    const known = async () =>
      (
        await Promise.all(
          ['Returns', 'Parking', 'Sauna', 'nine'].map((word) => upgrade.textsFound(KNOWLEDGE, word)),
        )
      ).flat();
    expect(await known()).toEqual(['Returns take 30 days.', 'Parking is free.', 'Hours\nWe open at nine.']);
    expect(await upgrade.api.get(`${KNOWLEDGE}/faq-returns`)).toEqual({
      title: '',
      text: 'Returns take 30 days.',
    });
    await put('returns', 'Returns take 60 days.');
    await upgrade.request('DELETE', `${KNOWLEDGE}/faq-parking`);
    await upgrade.api.settled();
    expect(await known()).toEqual(['Returns take 60 days.', 'Hours\nWe open at nine.']);
  });
}

export function profiles(upgrade) {
  const [learned, edited, forgotten] = ['learned', 'edited', 'forgotten'].map((name) =>
    upgrade.watchedSession(name),
  );
  const entriesOf = async ({ userPath }) =>
    (await upgrade.api.get(`${userPath}/profile?history=true`)).entries;
  async function visit({ path }, text) {
    await upgrade.api.say(path, text);
    await upgrade.api.finish(path);
  }
  upgrade.watch('the forgotten session', () => upgrade.found(forgotten.memory, 'olives'));
  upgrade.stores(async () => {
    await visit(learned, 'I like tea');
    await visit(newSession({ user: learned.user }), 'I like coffee');
  });
  upgrade.stores(async () => {
    await visit(edited, 'I like figs');
    const [{ id }] = await entriesOf(edited);
    await upgrade.request('PUT', `${edited.userPath}/profile/${id}`, { text: 'Allergic to figs' });
    await upgrade.request('PUT', `${edited.userPath}/profile/pet`, { text: 'Has a cat' });
    await upgrade.request('PUT', `${edited.userPath}/profile/car`, { text: 'Has a car' });
    await upgrade.request('DELETE', `${edited.userPath}/profile/car`);
  });
  upgrade.stores(async () => {
    await visit(forgotten, 'I like olives');
    await upgrade.request('DELETE', `${forgotten.memory}/${forgotten.id}`);
  });

  test('a learned profile is shown to the model, and goes on learning', async () => {
    await visit(newSession({ user: learned.user }), 'I like mate');
    expect(upgrade.promptFor('I like mate')).toContain('Likes coffee');
    expect(await entriesOf(learned)).toMatchObject([
      { text: 'Likes tea', quote: 'I like tea', sessionId: learned.id, until: expect.any(String) },
      { text: 'Likes coffee', until: expect.any(String) },
      { text: 'Likes mate' },
    ]);
  });

  test("a person's edits stand, and can be edited", async () => {
    const current = async () => (await upgrade.api.get(`${edited.userPath}/profile`)).entries;
    const allergy = { text: 'Allergic to figs', source: 'person' };
    expect(await current()).toMatchObject([allergy, { id: 'pet', text: 'Has a cat' }]);
    await upgrade.request('PUT', `${edited.userPath}/profile/pet`, { text: 'Has a dog' });
    await upgrade.api.settled();
    expect(await current()).toMatchObject([allergy, { id: 'pet', text: 'Has a dog' }]);
  });

  test('a forgotten session stays forgotten, even when it is imported', async () => {
    await upgrade.post(forgotten.memory, await upgrade.api.get(forgotten.path));
    await upgrade.api.settled();
    expect([await entriesOf(forgotten), await upgrade.found(forgotten.memory, 'olives')]).toEqual([[], []]);
  });
}
