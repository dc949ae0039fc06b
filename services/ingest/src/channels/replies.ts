// A message's way back. It is stored with the message, and becomes a fact when the outcome is recorded.
// Replies are numbered as their messages are accepted, so their lane keeps the order however outcomes arrive.
import { type FactData, type JsonObject, type SessionIds, sessionKey } from '@recado/contracts';
import { type Sql, sql, type Transaction } from '@recado/platform';
import type { ChannelsConfig } from '@recado/sdk';

import type { Channels } from './channel.ts';

export interface Destination {
  channel: keyof ChannelsConfig;
  /** Where in the channel, in the channel's own terms. */
  address: JsonObject;
}

/** Where the outcome of a message from the HTTP API goes, if anywhere. */
export const webhookOf = (channels: Channels, app: string): Destination | undefined =>
  channels.get(app)?.has('webhook') ? { channel: 'webhook', address: {} } : undefined;

/** Runs in the transaction that stores the message. */
export async function addressReply(
  tx: Sql,
  ids: SessionIds,
  messageKey: string,
  destination: Destination,
): Promise<void> {
  const { seq } = await tx.one<{ seq: number }>(sql`
    update ingest_sequences set last_reply = last_reply + 1 where session = ${sessionKey(ids)}
    returning last_reply as seq`);
  await tx.run(
    sql`update ingest_messages set reply_to = ${JSON.stringify({ ...destination, seq })} where key = ${messageKey}`,
  );
}

/** Runs in the transaction that records the outcome. */
export function releaseReply(tx: Transaction, ended: FactData<'turn.ended'>, replyTo: string): Promise<void> {
  const destination: Destination & { seq: number } = JSON.parse(replyTo);
  return tx.tell('reply.due', { ...ended, ...destination, endedAt: Date.now() });
}
