// Every input is accepted the same way: it takes its session's next number, and commits with the fact that tells the agent.
import {
  canonicalJson,
  type Input,
  isTemporary,
  keyOf,
  messageKey,
  Refusal,
  type SessionIds,
  sessionKey,
  type TurnInput,
  userKey,
} from '@recado/contracts';
import { type ServiceContext, SpanKind, sql, type Transaction, traced } from '@recado/platform';
import type { Limits } from './limits.ts';
import { asMessage, findMessage, fromRow, type Message } from './messages.ts';
import { type Address, giveNumberBack, reserveReply, setAddress, takeNumber } from './order.ts';

type Said<Kind> = Omit<
  Extract<TurnInput, { kind: Kind }>,
  keyof SessionIds | 'generation' | 'seq' | 'receivedAt'
>;

export type Control = Exclude<Input, TurnInput>['kind'];

/**
 * Accepts an input that is owed an outcome. An id that is already known gives the original. Without a `channel`,
 * the caller reads the outcome itself, and nothing is sent. A message's channel becomes its session's address.
 */
export function acceptInput(
  { store, limits }: ServiceContext & { limits?: Limits },
  ids: SessionIds,
  input: Said<'message'> | Said<'retry'>,
  channel?: Address,
): Promise<Message> {
  const { messageId } = input;
  const [owner, key] = [userKey(ids), messageKey(ids, messageId)];
  const bodyHash = keyOf(canonicalJson(input.kind === 'message' ? input.parts : input.failedId));

  async function accept(tx: Transaction): Promise<Message> {
    // Taking a number locks the session, so a copy that arrives at the same moment finds this one.
    const [generation, seq, known] = await Promise.all([
      store.generations.holdOne(tx, owner),
      takeNumber(tx, ids),
      findMessage(tx, key),
    ]);
    if (known) {
      await giveNumberBack(tx, ids);
      if (known.bodyHash === bodyHash) return fromRow(messageId, known);
      throw new Refusal(
        'message-conflict',
        'This session already has a message with this id and another body.',
      );
    }

    if (channel && input.kind === 'message') await setAddress(tx, ids, channel);
    const replyTo = channel && JSON.stringify(await reserveReply(tx, ids, channel));
    const retries = input.kind === 'retry' ? input.firstId : null;
    const hasTemporary = input.kind === 'message' && Object.keys(input.stateDelta ?? {}).some(isTemporary);
    const receivedAt = Date.now();
    await tx.insert('ingest_messages', [
      { key, owner, session: sessionKey(ids), seq, bodyHash, replyTo, retries, hasTemporary, receivedAt },
    ]);
    await limits?.admit(tx, owner);
    await tx.tell('input.accepted', { ...ids, ...input, generation, seq, receivedAt });
    return asMessage(messageId, seq);
  }

  const attributes = { 'session.id': ids.session, 'messaging.message.id': messageId };
  return traced('accept message', { kind: SpanKind.PRODUCER, attributes }, () =>
    store.inBatch(owner, accept),
  );
}

/** An input that changes who has the session, or ends it. It has no outcome. */
export async function acceptControl(
  tx: Transaction,
  ids: SessionIds,
  generation: number,
  kind: Control,
): Promise<void> {
  await tx.tell('input.accepted', { ...ids, kind, generation, seq: await takeNumber(tx, ids) });
}

/** Cancelling jumps the order: it acts at once, on the messages that were accepted before it. */
export function control({ store }: ServiceContext, ids: SessionIds, kind: Control | 'cancel'): Promise<void> {
  return store.writeAsPresent(userKey(ids), async (tx, generation) => {
    if (kind !== 'cancel') return acceptControl(tx, ids, generation, kind);
    const pending = await tx.first<{ seq: number }>(sql`
      select seq from ingest_messages where session = ${sessionKey(ids)} and outcome is null order by seq desc limit 1`);
    if (pending) await tx.tell('cancel.requested', { ...ids, generation, upToSeq: pending.seq });
  });
}
