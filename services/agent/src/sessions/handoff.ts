// While a person has a session, its triggers, decisions and callbacks are stored. At the hand-back ingest accepts them anew.
import { randomUUID } from 'node:crypto';
import {
  decodeJson,
  encodeJson,
  type Input,
  marked,
  messageKey,
  type SessionRef,
  sessionKey,
  type TurnInput,
} from '@recado/contracts';
import { type Sql, sql, type Transaction } from '@recado/platform';
import { appendEvents } from './log.ts';
import { lockOrCreateSession } from './store.ts';

/** A person can take a session before its first message. */
export async function handOff(tx: Transaction, ref: SessionRef, reason: string | undefined): Promise<void> {
  const session = await lockOrCreateSession(tx, ref);
  await tx.run(sql`update agent_sessions set handed_off = true where key = ${session.key}`);
  if (!reason) return;
  const event = { id: randomUUID(), author: 'person', timestamp: Date.now() / 1000, actions: {} };
  await appendEvents(tx, ref, [marked(event, { handoffReason: reason })], session);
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

export async function handBack(
  tx: Transaction,
  { app, user, session, generation }: SessionRef,
): Promise<void> {
  const key = sessionKey({ app, user, session });
  await tx.run(sql`update agent_sessions set handed_off = false where key = ${key}`);
  const kept = await tx.all<{ input: string }>(
    sql`with kept as (delete from agent_kept where session = ${key} returning seq, input) select input from kept order by seq`,
  );
  const inputs = kept.map(({ input }) => decodeJson(input) as Input);
  if (inputs.length > 0) await tx.publish('inputs.kept', { app, user, session, generation, inputs });
}
