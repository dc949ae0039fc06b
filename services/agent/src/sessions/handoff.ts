// Starts, changes and ends a hand-off, and announces each change. While a person has a session, its triggers, decisions
// and callbacks are stored. At the hand-back ingest accepts them anew.
import {
  type ControlInput,
  decodeJson,
  type Event,
  encodeJson,
  Handoff,
  type Input,
  keyOf,
  type Marks,
  marked,
  marksOf,
  messageKey,
  SessionRef,
  sessionKey,
  type TurnInput,
  UNKNOWN_CHANNEL,
} from '@recado/contracts';
import { type Bus, type PeriodicJob, type Sql, sql, type Transaction } from '@recado/platform';
import { markHelped } from './conversations.ts';
import { measureSession } from './counted.ts';
import { afterHappening, countHappening, type HandoffState, type Happening } from './handoff-state.ts';
import { appendEvents, readPage } from './log.ts';
import { AS_FOUND, lockOrCreateSession, lockSession, refOf, type SessionRow } from './store.ts';

export const handoffOf = (session: SessionRow | undefined): HandoffState | undefined =>
  session?.handoff ? (decodeJson(session.handoff) as HandoffState) : undefined;

async function save(tx: Transaction, ref: SessionRef, state: HandoffState): Promise<void> {
  await tx.write(sql`
    update agent_sessions set handoff = ${encodeJson(state)}, is_handoff_unannounced = null where key = ${sessionKey(ref)}`);
  await tx.publish('handoff.changed', { ...ref, seq: state.seq, handoff: Handoff.parse(state) });
}

/** Starts a hand-off if there is none. */
export async function changeHandoff(
  tx: Transaction,
  session: SessionRow,
  happening: Happening,
  { channel = UNKNOWN_CHANNEL, version }: { channel?: string; version?: number },
): Promise<void> {
  const before = handoffOf(session);
  const counts = countHappening(before, happening);
  // A replay gives the same id.
  const id = keyOf('handoff', session.key, session.generation, happening.seq);
  const at = before?.since ?? happening.at;
  if (counts) await measureSession(tx, session.key, { id, app: session.app, channel, version, at, counts });
  await save(tx, refOf(session), afterHappening(before, happening));
}

/** Its id follows from the input, so that memory does not archive it twice after a replay. */
function controlEvent(input: ControlInput, marks: Marks): Event {
  const id = keyOf('control', sessionKey(input), input.seq);
  return marked({ id, author: 'person', timestamp: (input.at ?? Date.now()) / 1000, actions: {} }, marks);
}

/** A person can take a session before its first message, and nobody is waiting in it then. */
export async function handOff(tx: Transaction, input: ControlInput): Promise<void> {
  const { seq, at = Date.now(), reason, by, from } = input;
  const session = await lockOrCreateSession(tx, input);
  const act = input.act === 'requested' && session.lastSeq === 0 ? undefined : input.act;
  await changeHandoff(
    tx,
    session,
    { act, seq, at, reason, by, from, message: {} },
    { channel: input.channel, version: input.appVersion },
  );
  if (reason) await appendEvents(tx, input, [controlEvent(input, { handoffReason: reason })], session);
  await markHelped(tx, session);
}

export async function keepForHandBack(tx: Transaction, { ended, ...input }: TurnInput): Promise<void> {
  const { app, user, session, generation, messageId, seq } = input;
  const row = {
    key: messageKey(input, messageId),
    session: sessionKey(input),
    seq,
    input: encodeJson(input),
  };
  await tx.insert('agent_kept', [row], { key: 'key' });
  const outcome = { status: 'handed_off' } as const;
  if (!ended) await tx.publish('turn.ended', { app, user, session, generation, messageId, outcome });
}

export async function readKept(db: Sql, key: string, limit: number): Promise<TurnInput[]> {
  const rows = await db.all<{ input: string }>(
    sql`select input from agent_kept where session = ${key} order by seq limit ${limit}`,
  );
  return rows.map(({ input }) => decodeJson(input) as TurnInput);
}

/** Ends the hand-off, if there is one. With a `why`, the agent then answers what no person has. */
export async function handBack(tx: Transaction, bus: Bus, input: ControlInput): Promise<void> {
  const { kind, seq, why, by, quietSince = Number.POSITIVE_INFINITY } = input;
  const ref = SessionRef.parse(input);
  const key = sessionKey(input);
  const session = await lockSession(tx, key);
  const handoff = handoffOf(session);
  if (!session || !handoff) {
    // Ingest may still list a hand-off whose session the agent has lost, or has let expire.
    if (kind === 'handback') await tx.publish('handoff.changed', { ...ref, seq });
    return;
  }
  // A person has written since ingest looked at the clock.
  if (handoff.quietSince > quietSince) return;

  const ended = why ?? 'handed_back';
  await tx.write(
    sql`update agent_sessions set handoff = null, is_handoff_unannounced = null where key = ${key}`,
  );
  await appendEvents(tx, ref, [controlEvent(input, { handoffEnded: ended, by })], session);
  tx.afterCommit(() => bus.notify('appended', key, {}));
  const end = { ended, at: input.at ?? Date.now(), was: Handoff.parse(handoff) };
  await tx.publish('handoff.changed', { ...ref, seq: Math.max(seq, handoff.seq), ...end });

  const kept = await tx.all<{ input: string }>(
    sql`with kept as (delete from agent_kept where session = ${key} returning seq, input) select input from kept order by seq`,
  );
  const inputs = kept.map(({ input }) => decodeJson(input) as Input);
  if (why && handoff.unanswered) {
    const numbered = { ...ref, seq, messageId: `follow-up-${seq}`, receivedAt: Date.now() };
    inputs.unshift({ ...numbered, ...handoff.unanswered, kind: 'followUp', afterEvent: session.lastSeq });
  }
  if (inputs.length > 0) await tx.publish('inputs.kept', { ...ref, inputs });
}

/** The id of a user's message or a person's reply that came between a hand-back and its follow-up, and so took its place. */
export async function findOvertaking(
  db: Sql,
  input: Extract<Input, { kind: 'followUp' }>,
): Promise<string | undefined> {
  for (let after = input.afterEvent; ; after++) {
    const [event] = await readPage(db, sessionKey(input), after, 1);
    if (!event) return undefined;
    if (writerOf(event)) return marksOf(event).messageId;
  }
}

/** Who wrote the event, if it is a user's message or a person's reply. */
export function writerOf(event: Event): 'user' | 'person' | undefined {
  const { writer, resumes, messageId } = marksOf(event);
  if (writer === 'person') return writer;
  return event.author === 'user' && event.content && messageId && !resumes ? 'user' : undefined;
}

/** Releases up to 0.2.0 did not announce a hand-off, and a migration cannot publish. */
export const announceStoredHandoffs: PeriodicJob = {
  find: (db, notYetFound) =>
    db.all(
      sql`select ${AS_FOUND} from agent_sessions where is_handoff_unannounced and ${notYetFound(sql`agent_sessions.key`)}`,
    ),
  run: (task) =>
    task.complete(async (tx) => {
      const session = await lockSession(tx, task.data.lane);
      const handoff = handoffOf(session);
      if (session && handoff) await save(tx, refOf(session), handoff);
    }),
};
