// Work that the release had accepted and not finished when it was killed.
import { until } from '@recado/testing';
import { expect, test } from 'vitest';
import { storesHolding, tablesHolding } from '../databases.ts';
import { order } from '../model.ts';
import { APP, KNOWLEDGE, newSession, textEvent } from '../upgrade.ts';
import { mint } from './tokens.ts';

const repliesTo = (upgrade, session) => upgrade.delivered(session).map(({ reply }) => reply?.text);
const isAsked = (upgrade, text) => upgrade.gemini.asked.some(({ message }) => message === text);

async function startSlowTool(upgrade, session, name) {
  await upgrade.send(session, 'running', order(name));
  await until(`${name} is running`, () => upgrade.runs(session).some((run) => run.name === name));
}

export function unfinished(upgrade) {
  const [reader, writer, delayed, undelivered] = Array.from({ length: 4 }, () => newSession());

  upgrade.interrupts(async () => {
    await startSlowTool(upgrade, reader, 'slow_read');
    for (const id of ['second', 'third']) await upgrade.send(reader, id);
    await upgrade.post(`${reader.path}/finish`);
  });

  test('an idempotent tool runs again with its key, and the inputs behind it follow in order', async () => {
    const keys = upgrade.runs(reader).map(({ idempotencyKey }) => idempotencyKey);
    expect([keys.length > 1, new Set(keys).size]).toEqual([true, 1]);
    expect(repliesTo(upgrade, reader)).toEqual(['{"resumed":true}', 're: second', 're: third']);
    expect(await upgrade.textsFound(reader.memory, 'third')).toEqual(['re: third', 'third']);
  });

  upgrade.interrupts(() => startSlowTool(upgrade, writer, 'slow_write'));

  test('any other tool does not run again', () => {
    expect(repliesTo(upgrade, writer)).toEqual([expect.stringContaining('outcome is unknown')]);
    expect(upgrade.runs(writer)).toHaveLength(1);
  });

  upgrade.faults.model.push(
    ({ message }) => message === 'busy' && !upgrade.isResumed && { status: 429, retryDelay: '5s' },
  );
  upgrade.interrupts(async () => {
    await upgrade.send(delayed, 'busy');
    await until('the model has refused', () => isAsked(upgrade, 'busy'));
  });

  test('a turn that was delayed in the queue is answered', () => {
    expect(repliesTo(upgrade, delayed)).toEqual(['re: busy']);
  });

  let refusals = 0;
  upgrade.faults.webhook.push(
    (body) => body.includes(undelivered.id) && !upgrade.isResumed && ++refusals && { status: 503 },
  );
  upgrade.interrupts(async () => {
    for (const text of ['a', 'b']) await upgrade.api.say(undelivered.path, text);
    await until('the webhook has refused', () => refusals);
  });

  test('replies that waited for their channel are sent once, in order', () => {
    expect(repliesTo(upgrade, undelivered)).toEqual(['re: a', 're: b']);
  });
}

/** The kinds of input that came with format 2, each waiting behind a turn. */
export function unfinishedInputs(upgrade) {
  const [session, claims, exports] = [newSession(), { branch: 'Harbour' }, {}];
  const waitOf = async (name, args) =>
    (await upgrade.api.say(session.path, order(name, args))).waitingFor[0].id;
  upgrade.interrupts(async () => {
    const [approval, callback] = [await waitOf('refund', { amount: 4 }), await waitOf('book')];
    await startSlowTool(upgrade, session, 'slow_read');
    await upgrade.post(`${APP}/approvals/${approval}`, { approved: true });
    await upgrade.post(`${APP}/callbacks/${callback}`, { result: { table: 3 } });
    await upgrade.post(`${session.path}/triggers`, { text: 'check out' });
    await upgrade.post(`${session.path}/replies`, { text: 'Marta here.' });
    await upgrade.post(`${session.path}/messages`, { text: order('whoami'), state: { 'temp:pin': 1234 } });
    await upgrade.post(
      `${session.path}/messages`,
      { text: order('whoami') },
      await mint(upgrade, session, claims),
    );
    exports.before = await upgrade.exportOf(session);
  });
  upgrade.inspects(async () => {
    exports.after = await upgrade.exportOf(session);
  });

  test('every kind of pending input is exported as before, and answered with its state and claims', () => {
    expect(exports.before.pending).toHaveLength(7);
    expect(exports.after).toEqual(exports.before);
    expect(repliesTo(upgrade, session).slice(2)).toEqual([
      '{"resumed":true}',
      '{"refunded":4}',
      '{"table":3}',
      're: check out',
      'Marta here.',
      '{"pin":1234}',
      JSON.stringify({ claims }),
    ]);
  });
}

/** Separate services can be stopped one by one, which leaves facts between them: in NATS, or only in an outbox. */
export function inTransit(upgrade) {
  const [finished, erased, ended, waiting] = Array.from({ length: 4 }, () => newSession());
  const large = 'é'.repeat(600_000);
  upgrade.stores(async () => {
    await upgrade.api.say(finished.path, 'tamarind');
    await upgrade.api.say(erased.path, 'guava');
    await upgrade.post(`${erased.path}/finish`);
  });

  let letModelAnswer = () => {};
  const modelAnswers = new Promise((resolve) => {
    letModelAnswer = () => resolve({ parts: [{ text: 'persimmon' }] });
  });
  upgrade.faults.model.push(({ message }) => message === 'ends unheard' && modelAnswers);
  upgrade.faults.model.push(({ message }) => message === large && { parts: [{ text: 'all of it' }] });

  upgrade.stop = async () => {
    const { deployment } = upgrade;
    const { nats } = deployment.servers;
    const { NATS_URL, REDIS_URL } = deployment.settings;
    const isInNats = (word) =>
      until(`NATS holds ${word}`, async () => {
        const found = await storesHolding({ mode: deployment.mode, settings: { NATS_URL, REDIS_URL } }, [
          word,
        ]);
        return Object.keys(found).length > 0;
      });
    await upgrade.send(ended, 'm1', 'ends unheard');
    await until('the model is asked', () => isAsked(upgrade, 'ends unheard'));

    await Promise.all([deployment.kill('memory'), deployment.kill('embedding')]);
    await upgrade.post(`${finished.path}/finish`);
    await upgrade.post(finished.memory, { id: 'imported', events: [textEvent('tamarind juice')] });
    await upgrade.request('PUT', `${KNOWLEDGE}/pool`, { text: 'The pool is heated.' });
    await upgrade.request('DELETE', erased.userPath);
    await isInNats('re: tamarind');

    await nats.kill();
    letModelAnswer();
    await until('the turn has ended', async () => (await tablesHolding(deployment, ['persimmon'])).persimmon);
    await deployment.kill('agent');

    await nats.start();
    await until('ingest is back on NATS', () => upgrade.api.get('/readyz'));
    await upgrade.send(waiting, 'in-nats');
    await upgrade.send(waiting, 'large', large);
    await isInNats('in-nats');

    await nats.kill();
    await upgrade.send(waiting, 'in-outbox');
    await deployment.kill();
    await nats.start();
  };

  test("messages in NATS or only in ingest's outbox are answered once, in order", () => {
    expect(repliesTo(upgrade, waiting)).toEqual(['re: in-nats', 'all of it', 're: in-outbox']);
  });

  test("an outcome that was only in the agent's outbox arrives, and the model is not asked again", () => {
    expect(repliesTo(upgrade, ended)).toEqual(['persimmon']);
    expect(upgrade.gemini.asked.filter(({ message }) => message === 'ends unheard')).toHaveLength(1);
  });

  test('a finish, an import, a document and an erasure that memory had not received take effect', async () => {
    expect(await upgrade.textsFound(finished.memory, 'tamarind')).toEqual([
      're: tamarind',
      'tamarind',
      'tamarind juice',
    ]);
    expect(await upgrade.textsFound(KNOWLEDGE, 'pool')).toEqual(['The pool is heated.']);
    expect(await storesHolding(upgrade.deployment, ['guava', erased.user])).toEqual({});
  });
}
