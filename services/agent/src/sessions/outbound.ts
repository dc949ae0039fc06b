// Logs what needs no turn: the words of an outreach, and the news that words did not reach the user. Neither starts the
// session's idle time, so an outreach that nobody answers is never archived, and costs no call to a model or an embedder.
import { randomUUID } from 'node:crypto';
import { type Event, type Input, marked, type SessionRef, sessionKey } from '@recado/contracts';
import type { Bus, Transaction } from '@recado/platform';
import type { App } from '../app.ts';
import { authorFor, invocationIdOf, lastEvent, stableId } from '../events/build.ts';
import { inputEvents } from '../events/inputs.ts';
import { appendEvents } from './log.ts';
import { lockOrCreateSession, lockSession, refOf, type SessionRow } from './store.ts';

export async function logOutreach(
  tx: Transaction,
  bus: Bus,
  input: Extract<Input, { kind: 'outreach' }>,
  app: App,
): Promise<void> {
  const { messageId, text, ended } = input;
  // A replayed input without an outcome belongs to a session that was deleted.
  if (ended && !ended.outcome) return;
  const session = await lockOrCreateSession(tx, input);
  const last = lastEvent(
    { invocationId: invocationIdOf(input), author: authorFor(app.name) },
    { status: 'answered' },
  );
  const ending = marked({ ...last, id: stableId(input, 'last'), turnComplete: true }, { messageId });
  await append(tx, bus, input, session, [...inputEvents(input, app, input.stateDelta ?? {}), ending]);
  if (!ended)
    await tx.publish('turn.ended', {
      ...refOf(session),
      messageId,
      outcome: { status: 'answered', reply: { text } },
    });
}

export async function logDelivery(
  tx: Transaction,
  bus: Bus,
  input: Extract<Input, { kind: 'delivery' }>,
): Promise<void> {
  const session = await lockSession(tx, sessionKey(input));
  const event = { id: randomUUID(), author: 'business', timestamp: Date.now() / 1000, actions: {} };
  if (session) await append(tx, bus, input, session, [marked(event, { delivery: input.news })]);
}

async function append(
  tx: Transaction,
  bus: Bus,
  ref: SessionRef,
  session: SessionRow,
  events: Event[],
): Promise<void> {
  await appendEvents(tx, ref, events, session);
  tx.afterCommit(() => bus.notify('appended', session.key, {}));
}
