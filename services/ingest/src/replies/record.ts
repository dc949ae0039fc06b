// Records what the agent publishes about a turn: interim replies, and then the outcome. If the input has a slot on a
// channel, each is published as `reply.due`.
import { type FactData, messageKey } from '@recado/contracts';
import { type Bus, sql, type Transaction } from '@recado/platform';
import { recordEvent } from '../events/index.ts';
import { trimBody } from '../inputs/bodies.ts';
import type { ReplySlot } from '../inputs/order.ts';

export async function recordWords(
  tx: Transaction,
  { written, ...turn }: FactData<'reply.written'>,
): Promise<void> {
  const key = messageKey(turn, turn.messageId);
  // In one statement, since another fact of the turn may be handled beside this one.
  const input = await tx.first<{ sent: number; replyTo: string | null }>(sql`
    with before as (select replies as sent from ingest_messages where key = ${key} for update)
    update ingest_messages set replies = greatest(sent, ${written.length}) from before
    where key = ${key} and outcome is null
    returning sent, reply_to`);
  for (const text of written.slice(input?.sent)) await publishReply(tx, { ...turn, text }, input?.replyTo);
}

export async function recordOutcome(
  tx: Transaction,
  bus: Bus,
  { written = [], outcome, verdict, ...turn }: FactData<'turn.ended'>,
): Promise<void> {
  const key = messageKey(turn, turn.messageId);
  const input = await tx.first<{
    seq: number;
    sent: number;
    replyTo: string | null;
    hasTemporary: boolean | null;
  }>(sql`
    update ingest_messages set
      outcome = ${JSON.stringify(outcome)}, status = ${outcome.status}, error = ${outcome.error?.code ?? null},
      input_tokens = ${outcome.usage?.inputTokens ?? 0}, output_tokens = ${outcome.usage?.outputTokens ?? 0},
      cached_tokens = ${outcome.usage?.cachedTokens ?? 0}, cost = ${outcome.usage?.cost ?? null}
    where key = ${key} and outcome is null
    returning seq, replies as sent, reply_to, has_temporary`);
  if (!input) return;
  if (input.hasTemporary || verdict) await trimBody(tx, { ...turn, seq: input.seq }, verdict);
  const { messageId } = turn;
  const event = { about: turn, identity: [messageId, input.seq], data: { messageId }, outcomeOf: key };
  await recordEvent(tx, { type: 'message.ended', ...event });

  for (const text of written.slice(input.sent)) await publishReply(tx, { ...turn, text }, input.replyTo);
  const text = outcome.reply?.text === written.at(-1) ? undefined : outcome.reply?.text || undefined;
  await publishReply(tx, { ...turn, outcome, text }, input.replyTo);
  tx.afterCommit(() => bus.notify('outcome', key, outcome));
}

async function publishReply(
  tx: Transaction,
  reply: Omit<FactData<'reply.due'>, keyof ReplySlot | 'endedAt'>,
  slot: string | null | undefined,
): Promise<void> {
  if (slot)
    await tx.publish('reply.due', { ...reply, ...(JSON.parse(slot) as ReplySlot), endedAt: Date.now() });
}
