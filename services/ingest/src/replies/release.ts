// What the agent tells of a turn: words on the way, and then the outcome. Each becomes a reply that is due, if its
// input was given a slot on a channel.
import { type FactData, messageKey, sessionKey, userKey } from '@recado/contracts';
import { type Bus, sql, type Transaction } from '@recado/platform';
import type { ReplySlot } from '../inputs/order.ts';
import { dropTemporaryState } from '../inputs/replay.ts';

/** Words that come after the outcome are too late to be true. */
export async function recordWords(
  tx: Transaction,
  { number, ...words }: FactData<'reply.written'>,
): Promise<void> {
  const input = await tx.first<{ replyTo: string | null }>(sql`
    update ingest_messages set replies = ${number}
    where key = ${messageKey(words, words.messageId)} and outcome is null and replies < ${number}
    returning reply_to`);
  await release(tx, words, input?.replyTo);
}

export async function recordOutcome(tx: Transaction, bus: Bus, ended: FactData<'turn.ended'>): Promise<void> {
  const { messageId, outcome } = ended;
  const key = messageKey(ended, messageId);
  const input = await tx.first<{ seq: number; replyTo: string | null; hasTemporary: boolean | null }>(sql`
    update ingest_messages set
      outcome = ${JSON.stringify(outcome)}, status = ${outcome.status},
      input_tokens = ${outcome.usage?.inputTokens ?? 0}, output_tokens = ${outcome.usage?.outputTokens ?? 0}
    where key = ${key} and outcome is null
    returning seq, reply_to, has_temporary`);
  if (!input) return;
  // The first release did not note whether a message had any.
  if (input.hasTemporary !== false)
    await dropTemporaryState(
      tx,
      sql`owner = ${userKey(ended)} and lane = ${sessionKey(ended)} and seq = ${input.seq}`,
    );
  await release(tx, { ...ended, text: outcome.reply?.text }, input.replyTo);
  tx.afterCommit(() => bus.notify('outcome', key, outcome));
}

async function release(
  tx: Transaction,
  reply: Omit<FactData<'reply.due'>, keyof ReplySlot | 'endedAt'>,
  slot: string | null | undefined,
): Promise<void> {
  if (slot) await tx.tell('reply.due', { ...reply, ...(JSON.parse(slot) as ReplySlot), endedAt: Date.now() });
}
