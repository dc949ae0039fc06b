// Numbers each session's inputs and replies, and stores the address that its replies go to.

import type { FactName } from '@recado/contracts';
import { type Initiated, type SessionIds, sessionKey, userKey } from '@recado/contracts';
import { appPart, type ServiceContext, type Sql, sql, type Task } from '@recado/platform';
import type { Address } from '../identities/ids.ts';
import type { AddressOf } from '../identities/places.ts';

export interface Ingest extends ServiceContext {
  /** By app, and then by the channel's name. */
  channels: ReadonlyMap<string, ReadonlyMap<string, { addressOf?: AddressOf }>>;
}

export const appWebhook = ({ channels }: Ingest, app: string): Address | undefined =>
  channels.get(app)?.has('webhook') ? { channel: 'webhook', address: {} } : undefined;

/** Leaves a task to a copy that has its app. Only such a copy knows of the webhook, to which replies may have to go. */
export async function awaitApp({ outages }: Ingest, app: string, task: Task<FactName>): Promise<void> {
  await outages.awaitConfig(appPart(app), task);
}

/** Where the replies to one input go, and their number among the session's. */
export type ReplySlot = Address & { seq: number; isUnprompted?: boolean; initiated?: Initiated };

/** `awaitsAnswer` is set while the session's last message is one that the business started: an outreach's recipient, or else empty. */
interface Order {
  seq: number;
  awaitsAnswer: string | null;
}

/** Locks the session's order until the transaction ends. A number that is taken must be used, or given back. */
export const takeNumber = (tx: Sql, ids: SessionIds): Promise<Order> => advance(tx, ids, 1);

/** Starts the session's retention time afresh, as taking a number does. */
export const markUsed = (tx: Sql, ids: SessionIds): Promise<unknown> => advance(tx, ids, 0);

/** Locks the order of the session of this key, and changes nothing. */
export async function lockOrder(tx: Sql, session: string): Promise<void> {
  await tx.run(sql`select 1 from ingest_sequences where session = ${session} for update`);
}

function advance(tx: Sql, ids: SessionIds, numbers: number): Promise<Order> {
  return tx.one(sql`
    insert into ingest_sequences (session, owner, last_seq, app, session_id, used_at)
    values (${sessionKey(ids)}, ${userKey(ids)}, ${numbers}, ${ids.app}, ${ids.session}, ${Date.now()})
    on conflict (session) do update set
      last_seq = ingest_sequences.last_seq + ${numbers},
      app = excluded.app, session_id = excluded.session_id, used_at = excluded.used_at
    returning last_seq as seq, awaits_answer`);
}

export async function giveNumberBack(tx: Sql, ids: SessionIds): Promise<void> {
  await tx.run(sql`update ingest_sequences set last_seq = last_seq - 1 where session = ${sessionKey(ids)}`);
}

export const setAwaitsAnswer = (tx: Sql, ids: SessionIds, value: Order['awaitsAnswer']): Promise<void> =>
  tx.write(sql`update ingest_sequences set awaits_answer = ${value} where session = ${sessionKey(ids)}`);

export function setAddress(tx: Sql, ids: SessionIds, address: Address): Promise<void> {
  return tx.write(
    sql`update ingest_sequences set address = ${JSON.stringify(address)} where session = ${sessionKey(ids)}`,
  );
}

/** Where the user last wrote in this session. */
export async function findAddress(db: Sql, ids: SessionIds): Promise<Address | undefined> {
  const row = await db.first<{ address: string | null }>(
    sql`select address from ingest_sequences where session = ${sessionKey(ids)}`,
  );
  return row?.address ? JSON.parse(row.address) : undefined;
}

/**
 * Replies are numbered as their inputs are accepted, so their lane keeps the order however outcomes arrive.
 * `otherwise` is for a session that has no address.
 */
export async function reserveReply(tx: Sql, ids: SessionIds, otherwise: Address): Promise<ReplySlot> {
  const { seq, address } = await tx.one<{ seq: number; address: string | null }>(sql`
    update ingest_sequences set last_reply = last_reply + 1 where session = ${sessionKey(ids)}
    returning last_reply as seq, address`);
  return { ...(address ? JSON.parse(address) : otherwise), seq };
}
