import {
  canonicalJson,
  type FactData,
  keyOf,
  messageKey,
  Outcome,
  type Part,
  Refusal,
  type SessionIds,
  sessionKey,
  userKey,
} from '@recado/contracts';
import {
  type Bus,
  type ServiceContext,
  SpanKind,
  type Sql,
  sql,
  type Transaction,
  traced,
} from '@recado/platform';
import { z } from 'zod';
import { addressReply, type Destination, releaseReply } from './channels/replies.ts';
import type { Limits } from './limits.ts';
import { giveNumberBack, takeNumber } from './order.ts';

export const Message = Outcome.extend({
  id: z.string(),
  seq: z.int().describe("The message's place in its session's order"),
  status: z.enum(['pending', ...Outcome.shape.status.options]).describe('May gain values'),
  final: z.boolean().describe('True once the message has its outcome'),
});
export type Message = z.infer<typeof Message>;

interface MessageRow {
  seq: number;
  bodyHash: string;
  outcome: string | null;
}

interface Extras extends Pick<FactData<'message.received'>, 'stateDelta' | 'customMetadata'> {
  /** Where the reply is sent, if anywhere. */
  destination?: Destination;
}

/** Stores and numbers a message, and tells the agent. An id that is already known gives the original. */
export function acceptMessage(
  { mailbox, limits }: ServiceContext & { limits?: Limits },
  ids: SessionIds,
  id: string,
  parts: Part[],
  { destination, ...extras }: Extras = {},
): Promise<Message> {
  const [owner, key, bodyHash] = [userKey(ids), messageKey(ids, id), keyOf(canonicalJson(parts))];

  async function accept(tx: Transaction): Promise<Message> {
    // Taking a number locks the session, so a copy that arrives at the same moment finds this one.
    const [generation, seq, known] = await Promise.all([
      mailbox.generations.holdOne(tx, owner),
      takeNumber(tx, ids),
      findRow(tx, key),
    ]);
    if (known) return original(tx, known);

    const receivedAt = Date.now();
    await tx.write(sql`
      insert into ingest_messages (key, owner, session, seq, body_hash, received_at)
      values (${key}, ${owner}, ${sessionKey(ids)}, ${seq}, ${bodyHash}, ${receivedAt})`);
    await limits?.admit(tx, owner);
    if (destination) await addressReply(tx, ids, key, destination);
    await tx.tell('message.received', {
      ...ids,
      ...extras,
      generation,
      seq,
      messageId: id,
      parts,
      receivedAt,
    });
    return asMessage(id, seq);
  }

  async function original(tx: Sql, row: MessageRow): Promise<Message> {
    await giveNumberBack(tx, ids);
    if (row.bodyHash === bodyHash) return fromRow(id, row);
    throw new Refusal(
      'message-conflict',
      'This session already has a message with this id and another body.',
    );
  }

  const attributes = { 'session.id': ids.session, 'messaging.message.id': id };
  return traced('accept message', { kind: SpanKind.PRODUCER, attributes }, () =>
    mailbox.inGroup(owner, accept),
  );
}

export async function readMessage(db: Sql, ids: SessionIds, id: string): Promise<Message> {
  const row = await findRow(db, messageKey(ids, id));
  if (!row) throw new Refusal('not-found', 'This session has no message with this id.');
  return fromRow(id, row);
}

export async function recordOutcome(tx: Transaction, bus: Bus, ended: FactData<'turn.ended'>): Promise<void> {
  const { messageId, outcome } = ended;
  const key = messageKey(ended, messageId);
  const recorded = await tx.first<{ replyTo: string | null }>(sql`
    update ingest_messages set
      outcome = ${JSON.stringify(outcome)}, status = ${outcome.status},
      input_tokens = ${outcome.usage?.inputTokens ?? 0}, output_tokens = ${outcome.usage?.outputTokens ?? 0}
    where key = ${key} and outcome is null
    returning reply_to`);
  if (!recorded) return;
  if (recorded.replyTo) await releaseReply(tx, ended, recorded.replyTo);
  tx.afterCommit(() => bus.notify('outcome', key, outcome));
}

export async function hasPendingMessage(db: Sql, ids: SessionIds): Promise<boolean> {
  const pending = sql`select 1 from ingest_messages where session = ${sessionKey(ids)} and outcome is null limit 1`;
  return (await db.first(pending)) !== undefined;
}

export async function forgetEndedMessages(db: Sql, ids: SessionIds): Promise<void> {
  await db.run(sql`delete from ingest_messages where session = ${sessionKey(ids)} and outcome is not null`);
}

const findRow = (db: Sql, key: string): Promise<MessageRow | undefined> =>
  db.first(sql`select seq, body_hash, outcome from ingest_messages where key = ${key}`);

const fromRow = (id: string, { seq, outcome }: MessageRow): Message =>
  asMessage(id, seq, outcome === null ? undefined : JSON.parse(outcome));

export const asMessage = (id: string, seq: number, outcome?: Outcome): Message => ({
  id,
  seq,
  status: 'pending',
  final: outcome !== undefined,
  ...outcome,
});
