import { say, unique, until } from '@recado/testing';
import { expect, test } from 'vitest';
import { createClient } from '../../dist/index.js';
import { lastPrompt, newSession, obeys, order, textEvent } from '../behaviour/recado.ts';
import { placesHolding, query } from '../behaviour/stores.ts';

/** Measurements and the facts that carry them, the audit trail, and the row that says that the app was deleted. */
const KEEP_THE_NAME = /^(\w+_outbox|ingest_audit|ingest_apps)$/;

const NEXT_WEEK = new Date(Date.now() + 7 * 86_400_000).toISOString();

const adkPath = ({ path }) => path.replace('/v1', '');

export function deletion(recado) {
  const { as, admin, put, tryPut, newApp } = recado;
  const isOnServers = () => recado.deployment.mode === 'real servers';
  const statusOf = async (...request) => (await recado.api.request(...request)).status;
  async function send(...request) {
    const { status, text, body } = await recado.api.request(...request);
    expect(status, text).toBeLessThan(300);
    return body;
  }
  const report = (app) => recado.api.get(`/v1/apps/${app}/report`);
  const documentsOf = async ({ app }) =>
    (await recado.api.search(`/v1/apps/${app}/knowledge`, 'nine')).results.map(({ docId }) => docId).sort();
  const settingsOf = (word) => ({
    ...{ instruction: `You say ${word}.`, hours: `At nine, ${word}.`, hasWebhook: true },
    crm: { host: word, token: 'hush-1' },
  });

  /** An app with some of everything. Each of its users' ids and its texts has `word` in it. */
  async function busyApp() {
    const word = unique('word').replace('_', '');
    const [app, dropped] = [await newApp(settingsOf(word)), unique('document')];
    const of = (user) => newSession({ app, user: `${user}-${word}`, id: `session-${word}` });
    const [ana, onlyInAgent, imported, handedOff] = ['ana', 'bia', 'caio', 'duda'].map(of);
    recado.gemini.script = obeys;
    await recado.api.say(ana.path, `Abacaxi, ${word}`, 'first');
    await send('POST', `${ana.path}/finish`);
    await recado.api.say(ana.path, order('charge'));
    await send('POST', `${ana.path}/triggers`, { text: word, at: NEXT_WEEK });
    await send('PUT', `${ana.userPath}/opt-out`);
    await send('POST', adkPath(onlyInAgent), { 'app:motto': word });
    await send('POST', imported.memory, { id: imported.id, events: [textEvent(`Abacaxi, ${word}`)] });
    await send('POST', `${handedOff.path}/handoff`, { reason: word });
    for (const doc of ['prices', dropped])
      await send('PUT', `/v1/apps/${app}/knowledge/${doc}`, { title: word, text: `Nine for ${word}.` });
    await send('DELETE', `/v1/apps/${app}/knowledge/${dropped}`);
    await send('PUT', `/v1/apps/${app}/outreach/sale`, {
      ...{ channel: 'webhook', text: word, at: NEXT_WEEK },
      recipients: [{ to: of('eva').user }, { to: of('erased').user }],
    });
    await send('DELETE', of('erased').userPath);
    await send('GET', `/v1/apps/${app}/events`);
    const { token } = await send('POST', `${ana.userPath}/tokens`);
    const { key } = (await admin('POST', `apps/${app}/keys`)).body;
    return { app, word, dropped, of, ana, imported, token, key };
  }

  async function whatItHas({ app, ana, imported, ...rest }) {
    const remembered = async ({ memory }) => (await recado.api.search(memory, 'abacaxi')).memories.length > 0;
    return {
      session: await statusOf('GET', ana.path),
      memories: [await remembered(ana), await remembered(imported)],
      documents: await documentsOf({ app }),
      approvals: (await recado.api.get(`/v1/apps/${app}/approvals`)).approvals.length,
      handoffs: (await recado.api.get(`/v1/apps/${app}/handoffs`)).handoffs.length,
      hasEvents: (await recado.api.get(`/v1/apps/${app}/events`)).events.length > 0,
      outreach: await statusOf('GET', `/v1/apps/${app}/outreach/sale`),
      ...(await recado.api.get(`${ana.userPath}/opt-out`)),
      state: (await send('POST', adkPath(newSession({ app })))).state,
      messages: (await report(app)).messages,
      byKey: (await as(rest.key)('GET', `/v1/apps/${app}/handoffs`)).status,
      byToken: (await as(rest.token)('GET', `${ana.path}/messages/first`)).status,
    };
  }

  test('a deletion under traffic outlasts a crash, leaves nothing of the app, and takes nothing of another', async () => {
    const { deployment } = recado;
    const [gone, kept] = [await busyApp(), await busyApp()];
    const { app, word } = gone;
    const invite = async (name, apps) =>
      as((await admin('PUT', `staff/${unique('staff')}`, { name, role: 'manager', apps })).body.token);
    const [ownStaff, sharedStaff] = [await invite(word, [app]), await invite('Marta', [app, kept.app])];
    await recado.api.settled();
    const before = await whatItHas(kept);
    expect(before).toEqual({
      ...{ session: 200, memories: [true, true], documents: ['hours', 'prices'], approvals: 1, handoffs: 1 },
      ...{ hasEvents: true, outreach: 200, optedOut: true, state: { 'app:motto': kept.word } },
      ...{ messages: 2, byKey: 200, byToken: 200 },
    });

    // Memory is away before the request, so the deletion is sure to be unfinished at the crash.
    if (isOnServers()) await deployment.kill('memory');
    let [isDeleted, sent] = [false, 0];
    recado.gemini.script = () => until('it is deleted', () => isDeleted).then(() => say(word));
    const traffic = ['messages', 'finish', 'import'].map(async (kind) => {
      for (let status = 0; status !== 404; ) {
        const { path, memory, id } = gone.of(`user-${sent++}`);
        status = await (kind === 'import'
          ? statusOf('POST', memory, { id, events: [textEvent(word)] })
          : statusOf('POST', `${path}/${kind}`, kind === 'messages' ? { text: word } : undefined));
      }
    });
    await until('a turn is running', () => recado.gemini.asked.some(({ message }) => message === word));
    expect((await admin('DELETE', `apps/${app}`)).status).toBe(202);
    isDeleted = true;
    await Promise.all(traffic);

    const refusals = [
      statusOf('POST', adkPath(gone.ana)),
      statusOf('PUT', `/v1/apps/${app}/knowledge/late`, { text: word }),
      admin('GET', `apps/${app}`).then(({ status }) => status),
    ];
    expect(await Promise.all(refusals)).toEqual([404, 404, 404]);
    if (isOnServers()) {
      expect(await statusOf('GET', `${gone.ana.userPath}/export`)).toBe(404);
      expect((await tryPut(app)).body).toMatchObject({
        status: 409,
        detail: expect.stringContaining('still being deleted'),
      });
      expect((await recado.api.get('/v1/status')).services.ingest.backlog).toBeGreaterThan(0);
    }
    await deployment.kill('ingest');
    await deployment.startMissing();
    expect((await recado.api.settled()).deadLetters).toBe(0);

    if (isOnServers()) {
      expect(await placesHolding(deployment, word)).toEqual([]);
      expect(await placesHolding(deployment, gone.dropped)).toEqual(['ingest_audit']);
      expect((await placesHolding(deployment, app)).filter((place) => !KEEP_THE_NAME.test(place))).toEqual(
        [],
      );
      expect(await placesHolding(deployment, kept.word)).toEqual(
        expect.arrayContaining([
          'ingest_app_versions',
          'agent_state',
          'memory_documents',
          'embedding_vectors',
        ]),
      );
    }
    expect(await whatItHas(kept)).toEqual(before);
    expect((await admin('GET', `audit?app=${app}&action=app.deleted`)).body.entries).toHaveLength(1);

    expect(await put(app, settingsOf(word))).toBe(2);
    await recado.api.settled();
    expect(await whatItHas(gone)).toEqual({
      ...{ session: 404, memories: [false, false], documents: ['hours'], approvals: 0, handoffs: 0 },
      ...{ hasEvents: false, outreach: 404, optedOut: false, state: {} },
      ...{ messages: 0, byKey: 401, byToken: 401 },
    });
    expect((await recado.api.get(`/v1/apps/${app}/audit?action=app.deleted`)).entries).toEqual([]);
    const opens = async (staff, name) => (await staff('GET', `/v1/admin/apps/${name}`)).status;
    expect([
      await opens(ownStaff, app),
      await opens(sharedStaff, app),
      await opens(sharedStaff, kept.app),
    ]).toEqual([401, 403, 200]);
    recado.gemini.script = () => say('ok');
    expect(await recado.api.say(gone.ana.path, 'Hello')).toMatchObject({ status: 'answered', appVersion: 2 });
    expect(lastPrompt(recado)).not.toContain(word);
  });

  test('an app that is made again has spent nothing, even after its reports are rebuilt', async () => {
    const { apps } = createClient({ url: recado.api.url, key: 'admin-key' });
    const app = await newApp({ monthly: 1 });
    const { path } = newSession({ app });
    await recado.api.say(path, 'a');
    expect((await recado.api.say(path, 'b')).error.code).toBe('budget_reached');
    await apps.delete(app);
    await apps.delete(app);
    await recado.api.settled();
    expect(
      (await recado.api.get('/v1/status')).problems.filter(({ detail }) => detail.includes(app)),
    ).toEqual([]);
    expect(await statusOf('PUT', `/v1/apps/${app}/knowledge/late`, { text: 'Late.' })).toBe(404);

    await put(app, { monthly: 1 });
    expect((await recado.api.say(path, 'c')).status).toBe('answered');
    await recado.api.settled();
    const counted = await report(app);
    expect(counted).toMatchObject({ messages: 1, failed: 0 });
    if (!isOnServers()) return;

    const { deployment } = recado;
    const url = deployment.settings.REPORTS_DATABASE_URL;
    await deployment.kill('reports');
    const [tables] = await query(url, "select tablename from pg_tables where schemaname = 'public'");
    await query(url, `drop table ${tables.map(({ tablename }) => tablename).join(', ')} cascade`);
    await deployment.startMissing();
    await until(
      'it is rebuilt',
      async () => (await recado.api.settled()) && (await report(app)).messages > 0,
    );
    expect(await report(app)).toMatchObject({ messages: 1, failed: 0, cost: counted.cost });
  });

  test('only an admin deletes, and only an app that was made from a template', async () => {
    const app = await newApp();
    const { token } = (
      await admin('PUT', `staff/${unique('staff')}`, { name: 'Marta', role: 'manager', apps: [app] })
    ).body;
    const refusals = [
      as(token)('DELETE', `/v1/admin/apps/${app}`),
      admin('DELETE', 'apps/shop'),
      admin('DELETE', `apps/${unique('never')}`),
    ];
    expect((await Promise.all(refusals)).map(({ status }) => status)).toEqual([403, 409, 404]);
    expect((await recado.api.say(newSession({ app }).path, 'Hello')).status).toBe('answered');
  });
}
