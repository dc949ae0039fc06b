// What only the servers themselves can show of a profile: the loss of memory's database, and what the stores hold.
import { hasServers } from '@recado/testing';
import { describe, expect, test } from 'vitest';
import { run } from '../behaviour/command.ts';
import { guestOf, isLesson, learnsFloors, STREET_LEVEL, TOP_FLOOR } from '../behaviour/profile.ts';
import { newSession, useRecado } from '../behaviour/recado.ts';
import { placesHolding, query } from '../behaviour/stores.ts';

describe.skipIf(!hasServers).each(['mysql', 'postgres'])('a profile, with memory on %s', (memoryOn) => {
  const recado = useRecado('real servers', {
    memoryOn,
    processes: [['ingest', 'agent', 'embedding'], ['memory']],
  });
  const holding = (...words) => placesHolding(recado.deployment, ...words);

  async function loseMemory() {
    const { deployment } = recado;
    const url = deployment.settings.MEMORY_DATABASE_URL;
    const schema = memoryOn === 'mysql' ? 'database()' : 'current_schema()';
    await deployment.kill('memory');
    const [tables] = await query(
      url,
      `select table_name as name from information_schema.tables where table_schema = ${schema}`,
    );
    await query(url, `drop table ${tables.map(({ name }) => name).join(', ')}`);
    await deployment.startMissing();
  }

  test('is the same after memory is lost and replayed, with no model call and no edit undone', async () => {
    recado.gemini.script = learnsFloors;
    const [guest, other] = [guestOf(recado), guestOf(recado)];
    await guest.visits(TOP_FLOOR.said);
    await guest.visits(STREET_LEVEL.said);
    await guest.change('PUT', '/profile/diet', { text: 'Vegan' });
    await guest.change('DELETE', `/memory/${(await guest.visits('my locker is JABUTICABA')).id}`);
    await other.visits(TOP_FLOOR.said);
    await other.change('DELETE', `/profile/${(await other.entries())[0].id}`);
    const before = await guest.entries('?history=true');
    expect(before).toHaveLength(3);

    recado.gemini.asked.length = 0;
    await loseMemory();
    await expect.poll(() => guest.entries('?history=true'), { timeout: 50_000 }).toEqual(before);
    expect((await run(recado.deployment, ['replay', 'memory', '--all'])).code).toBe(0);
    expect((await recado.api.settled()).deadLetters).toBe(0);

    expect(await guest.entries('?history=true')).toEqual(before);
    expect(await other.entries()).toEqual([]);
    expect(await guest.found('step-free')).toContain(STREET_LEVEL.said);
    expect(await guest.found('jabuticaba')).toEqual([]);
    expect(recado.gemini.asked.filter(isLesson)).toEqual([]);
    await recado.api.say(newSession(guest.ids).path, 'my usual floor');
    expect(recado.gemini.asked.at(-1).request.contents[0].parts[0].text).toContain(STREET_LEVEL.text);
  });

  test.runIf(memoryOn === 'mysql')(
    'a turn goes on without a memory that is away, which the status and the log show',
    async () => {
      const session = newSession();
      await recado.deployment.kill('memory');
      expect((await recado.api.say(session.path, 'oi')).status).toBe('answered');
      const { problems } = await recado.api.get('/v1/status');
      await recado.deployment.startMissing();

      expect(problems.map(({ detail }) => detail)).toContainEqual(
        expect.stringMatching(/^1 turn.* without recall/),
      );
      expect((await recado.api.get(session.path)).events[1].customMetadata.recado.briefing).toEqual({
        dropped: true,
      });
    },
  );

  test('leaves no store holding what was deleted, forgotten, erased or has expired', async () => {
    recado.gemini.script = learnsFloors;
    const [kept, erased, expired] = [guestOf(recado), guestOf(recado), guestOf(recado, 'motel')];
    await kept.change('PUT', '/profile/a', { text: 'apagado' });
    const events = [{ author: 'user', content: { parts: [{ text: `${TOP_FLOOR.said}, esquecido` }] } }];
    await kept.change('POST', '/memory', { id: 'ausente', state: { word: 'esquecido' }, events });
    await erased.change('PUT', '/profile/a', { text: 'eliminado' });
    expect(await holding('apagado')).toEqual(expect.arrayContaining(['ingest_journal', 'memory_journal']));

    await kept.change('DELETE', '/profile/a');
    await kept.change('DELETE', '/memory/ausente');
    await erased.change('DELETE', '');
    const session = await expired.visits(STREET_LEVEL.said);
    await expired.change('PUT', '/profile/a', { text: 'caducado' });

    await expect
      .poll(() => holding('apagado', 'esquecido', 'eliminado', 'caducado', session.id), {
        interval: 500,
        timeout: 50_000,
      })
      .toEqual([]);
  });
});
