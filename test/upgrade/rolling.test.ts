// Copies of the release and of the present code, side by side under traffic.
import { fileURLToPath } from 'node:url';
import { Api, hasServers, RecadoProcess, say, until, WebhookStandIn } from '@recado/testing';
import { afterAll, describe, expect, test } from 'vitest';
import { callsOnce, newSession, useRecado } from '../behaviour/recado.ts';
import { RELEASE, RELEASED_BIN } from './release.ts';

const SERVICES = ['ingest', 'agent', 'memory', 'embedding'];

const webhook = await WebhookStandIn.start();
afterAll(() => webhook.close());

describe.skipIf(!hasServers)('a rolling upgrade', () => {
  const recado = useRecado('real servers', {
    bin: RELEASED_BIN,
    config: fileURLToPath(new URL('recado.config.mjs', import.meta.url)),
    processes: [SERVICES],
    settings: { RELEASE, ...webhook.settings },
  });

  test('up, back and up again, every message is answered once, in order, and remembered', async () => {
    const { deployment, gemini } = recado;
    gemini.script = (asked) => callsOnce('echo', { value: asked.message }, `re: ${asked.message}`)(asked);
    const sessions = Array.from({ length: 6 }, () => ({ ...newSession(), sent: [] }));

    /** Sends through each door in turn, without waiting for the replies. */
    const talk = (...doors) =>
      Promise.all(
        sessions.map(async ({ path, sent }) => {
          for (let count = 0; count < 8; count++) {
            const [door, id] = [doors[count % doors.length], `m${sent.length}x`];
            expect((await door.request('POST', `${path}/messages`, { id, text: id })).status).toBe(202);
            sent.push(id);
            if (count % 4 === 3) await door.request('POST', `${path}/finish`);
          }
        }),
      );
    const present = new RecadoProcess(['serve', ...SERVICES], deployment.settings);
    const ready = present.ready();
    let isMigrated = false;
    void ready.finally(() => {
      isMigrated = true;
    });
    while (!isMigrated) await talk(recado.api).then(() => recado.api.settled());
    const door = new Api(await ready);

    await talk(recado.api, door);
    await Promise.all([deployment.kill('', 'SIGTERM'), talk(door)]);
    // The release starts again on the databases that the present code has migrated.
    await deployment.startMissing();
    await talk(door, recado.api);
    await Promise.all([present.kill('SIGTERM'), talk(recado.api)]);
    await deployment.kill('', 'SIGTERM');
    deployment.bin = undefined;
    await deployment.startMissing();

    await until('all is well', async () => (await recado.api.settled()).problems.length === 0);
    for (const { id, sent, ...session } of sessions) {
      const posted = webhook.received.filter(({ data }) => data.sessionId === id);
      expect(posted.map(({ data }) => data.reply.text)).toEqual(sent.map((text) => `re: ${text}`));
      expect(recado.runsIn({ id }).map(({ args }) => args.value)).toEqual(sent);
      expect((await recado.api.search(session.memory, sent.at(-1))).memories[0].text).toBe(sent.at(-1));
    }
  });

  test('a retry that only a copy of the release could take is answered when a present one is there', async () => {
    const { deployment, gemini } = recado;
    await deployment.kill('', 'SIGTERM');
    const start = async (services, bin) => {
      const copy = new RecadoProcess(['serve', ...services], deployment.settings, { bin });
      return { copy, door: new Api(await copy.ready()) };
    };
    const [{ copy: others, door }, { copy: released }] = await Promise.all([
      start(['ingest', 'memory', 'embedding']),
      start(['agent'], RELEASED_BIN),
    ]);
    const { path, userPath } = newSession();
    gemini.script = () => ({ status: 403 });
    await door.say(path, 'oi', 'm');
    const { id } = (await door.request('POST', `${path}/messages/m/retry`)).body;
    expect((await door.settled()).deadLetters).toBe(1);
    expect((await door.get(`${userPath}/export`)).pending).toMatchObject([{ id, kind: 'retry' }]);

    gemini.script = () => say('Agora sim.');
    await released.kill('SIGTERM');
    const { copy: present } = await start(['agent']);
    expect((await door.get(`${path}/messages/${id}?wait=60`)).reply.text).toBe('Agora sim.');
    await Promise.all([others.kill(), present.kill()]);
  });
});
