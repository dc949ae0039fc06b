// The clinic example as a template: several clinics on separate workers, with two copies of ingest and one WhatsApp callback.
import { fileURLToPath } from 'node:url';
import { Api, call, hasServers, RecadoProcess, say, until, WhatsAppStandIn } from '@recado/testing';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { instructionIn } from '../apps/versions.ts';
import { SHORT_LEASE, useRecado } from '../behaviour/recado.ts';
import { placesHolding } from '../behaviour/stores.ts';
import { read } from '../channels/whatsapp-users.ts';

const NAMES = ['amber', 'birch', 'cedar'];
const PHONES = ['12025550141', '12025550142', '12025550143'];

describe.skipIf(!hasServers)('many clinics', async () => {
  const meta = await WhatsAppStandIn.start();
  afterAll(() => meta.close());
  const recado = useRecado('real servers', {
    config: fileURLToPath(new URL('../../examples/clinic/many.config.ts', import.meta.url)),
    settings: { ...meta.settings, RECADO_SECRET_KEY: 'a-key-for-the-clinics' },
    processes: [['ingest'], ['agent'], ['memory', 'embedding', 'reports']],
    timing: SHORT_LEASE,
  });

  // Each clinic's words, token and number carry its name. The same three people are patients of all of them.
  const clinics = [...NAMES, 'unknown'].map((name, at) => {
    const id = `30${at}`;
    const number = meta.addNumber(id, `token-of-${name}`);
    return {
      name,
      id,
      number,
      patients: PHONES.map((phone, at) => number.newPerson({ phone, userId: `US.${at}` })),
      sent: [],
    };
  });
  const [amber, birch, cedar, unknown] = clinics;
  const settingsOf = ({ name, id }, edition = 1) => ({
    instruction: `You work for @${name}, edition ${edition}.`,
    about: `The parking of @${name} is free.`,
    whatsapp: { phoneNumberId: id },
  });

  /** The second copy of ingest is never killed. */
  let second: Api;
  let other: RecadoProcess;
  beforeAll(async () => {
    other = new RecadoProcess(['serve', 'ingest'], recado.deployment.settings);
    second = new Api(await other.ready());
  });
  afterAll(() => other?.kill());

  const tryPut = ({ name }, settings, api = second) =>
    api.request('PUT', `/v1/admin/apps/${name}`, { template: 'clinic', settings });
  async function put(clinic, { edition, accessToken, api } = {}) {
    const settings = settingsOf(clinic, edition);
    const { status, text } = await tryPut(
      clinic,
      { ...settings, whatsapp: { ...settings.whatsapp, accessToken } },
      api,
    );
    expect(status, text).toBe(200);
  }
  const add = (clinic, api) => put(clinic, { accessToken: `token-of-${clinic.name}`, api });
  const writes = ({ number, patients }, body, at = 0) => number.message(patients[at], { text: { body } });
  function post(entries, api = second, sign = (body) => meta.sign(body)) {
    const body = meta.batch(...entries);
    return api.request('POST', '/v1/apps/amber/channels/whatsapp', body, sign(body));
  }
  const problems = async () => (await second.get('/v1/status')).problems;

  /** It looks the parking up, and then repeats every numbered message that the turn has taken. */
  function receptionist({ request, results }) {
    if (results.length === 0) return call('faq_lookup', { query: 'parking' });
    const texts = request.contents.flatMap(({ parts }) => parts.map(({ text = '' }) => text));
    const sinceReply = texts.slice(texts.findLastIndex((text) => text.startsWith('re:')) + 1);
    return say(`re: ${sinceReply.filter((text) => /^@\w+ parking \d+$/.test(text)).join(', ')}`);
  }

  test('a clinic that one copy adds or changes is at once so on the other', async () => {
    recado.gemini.script = (asked) => say(instructionIn(asked));
    await add(amber, recado.api);
    for (const edition of [1, 2, 3, 4]) {
      const [changes, serves] = edition % 2 ? [recado.api, second] : [second, recado.api];
      await put(amber, { edition, api: changes });
      expect(await serves.say('/v1/apps/amber/users/web/sessions/s', 'hello')).toMatchObject({
        reply: { text: expect.stringContaining(`edition ${edition}.`) },
      });
    }
  });

  test('through changes and kills under traffic, no message is lost and no clinic has anything of another', async () => {
    recado.gemini.script = receptionist;
    await add(birch);
    const open = [amber, birch];
    let round = 0;
    async function everyoneWrites() {
      const entries = open.flatMap((clinic) =>
        PHONES.map((_, at) => {
          const text = `@${clinic.name} parking ${++round}`;
          clinic.sent.push([at, text]);
          return writes(clinic, text, at);
        }),
      );
      // As Meta does, it is sent again until it is taken.
      let tries = 0;
      await until(
        'the batch is taken',
        async () => (await post(entries, tries++ % 2 ? second : recado.api).catch(() => ({}))).status === 200,
      );
    }
    const finishAll = () =>
      Promise.all(
        open.flatMap(({ name }) =>
          PHONES.map((_, at) =>
            second.request(
              'POST',
              `/v1/apps/${name}/users/whatsapp:US.${at}/sessions/whatsapp:US.${at}/finish`,
            ),
          ),
        ),
      );

    await everyoneWrites();
    await finishAll();
    for (const [step, service] of ['agent', 'memory', 'ingest'].entries()) {
      await everyoneWrites();
      await recado.deployment.kill(service);
      if (step === 0) await add(cedar).then(() => open.push(cedar));
      await Promise.all([everyoneWrites(), ...open.map((clinic) => put(clinic, { edition: 10 + step }))]);
      await Promise.all([everyoneWrites(), recado.deployment.startMissing()]);
    }
    expect(await second.settled()).toMatchObject({ deadLetters: 0 });

    for (const { name, sent, patients } of open) {
      for (const [at, text] of sent)
        expect(
          read(patients[at])
            .join(', ')
            .split(/re: |, /),
          text,
        ).toContain(text);
      expect((await second.get(`/v1/apps/${name}/report?channel=whatsapp`)).messages).toBe(sent.length);
      const { memories } = await second.search(`/v1/apps/${name}/users/whatsapp:US.0/memory`, 'parking');
      if (name !== 'cedar') expect(memories).not.toEqual([]);
      expect(namesIn([memories, patients.map(read)])).toEqual([name]);
    }
    const { asked } = recado.gemini;
    expect(asked.filter(({ request }) => namesIn(request).length !== 1)).toEqual([]);
    expect(new Set(asked.flatMap(({ results }) => namesIn(results)))).toEqual(new Set(NAMES));
    expect(await placesHolding(recado.deployment, 'token-of-')).toEqual([]);
    expect(recado.deployment.logs + other.stdout + other.stderr).not.toContain('token-of-');
  });

  test('a clinic whose token is refused is a problem of its own, and its replies wait for the new one', async () => {
    recado.gemini.script = ({ message }) => say(`re: ${message}`);
    await put(birch, { accessToken: 'expired' });
    await post([writes(birch, 'anyone there?'), writes(cedar, 'and here?')]);
    await until('the other is answered', () => read(cedar.patients[0]).includes('re: and here?'));
    await expect.poll(problems, { timeout: 30_000 }).toContainEqual(
      expect.objectContaining({
        kind: 'app',
        detail: expect.stringMatching(/birch.*access token is wrong/),
      }),
    );
    expect((await second.request('GET', '/v1/admin/apps/birch')).body.problem).toMatch(
      /access token is wrong/,
    );

    await add(birch);
    expect(await second.settled()).toMatchObject({ deadLetters: 0 });
    expect(read(birch.patients[0]).at(-1)).toBe('re: anyone there?');
  });

  test('a wrong or taken number is refused, a forged batch reaches no clinic, and an unknown number is a problem', async () => {
    const withNumber = (phoneNumberId) =>
      tryPut(birch, { ...settingsOf(birch), whatsapp: { phoneNumberId } });
    expect((await withNumber('+1 202 555 0100')).body.detail).toMatch(/phoneNumberId must be Meta's id/);
    expect((await withNumber('302')).body.detail).toMatch(/another app/);

    const forged = await post([writes(cedar, 'forged')], second, () => ({
      'x-hub-signature-256': 'sha256=00',
    }));
    expect([forged.status, (await post([writes(unknown, 'lost'), writes(cedar, 'kept')])).status]).toEqual([
      401, 200,
    ]);
    await second.settled();
    expect(recado.gemini.asked.map(({ message }) => message)).toEqual(['kept']);
    expect(await problems()).toContainEqual(
      expect.objectContaining({ detail: expect.stringContaining('phoneNumberId 303, which no app has') }),
    );
  });
});

const namesIn = (value) => NAMES.filter((name) => JSON.stringify(value).includes(`@${name}`));
