// Messages, `finish` and `handback` share one order in each session, and ingest gives it.
import { type SessionIds, sessionKey, type UserIds, userKey } from '@recado/contracts';
import { type ServiceContext, type Sql, sql } from '@recado/platform';

/** The ids with the user's present generation, as every query to another service needs them. */
export async function present<Ids extends UserIds>(
  { mailbox }: ServiceContext,
  ids: Ids,
): Promise<Ids & { generation: number }> {
  return { ...ids, generation: await mailbox.generationOf(userKey(ids)) };
}

/** Locks the session's order until the transaction ends. A number that is taken must be used, or given back. */
export const takeNumber = (tx: Sql, ids: SessionIds): Promise<number> => use(tx, ids, 1);

/** Starts the session's retention time afresh, as taking a number does. */
export const markUsed = (tx: Sql, ids: SessionIds): Promise<unknown> => use(tx, ids, 0);

async function use(tx: Sql, ids: SessionIds, numbers: number): Promise<number> {
  const { lastSeq } = await tx.one<{ lastSeq: number }>(sql`
    insert into ingest_sequences (session, owner, last_seq, app, session_id, used_at)
    values (${sessionKey(ids)}, ${userKey(ids)}, ${numbers}, ${ids.app}, ${ids.session}, ${Date.now()})
    on conflict (session) do update set
      last_seq = ingest_sequences.last_seq + ${numbers}, session_id = excluded.session_id, used_at = excluded.used_at
    returning last_seq`);
  return lastSeq;
}

export async function giveNumberBack(tx: Sql, ids: SessionIds): Promise<void> {
  await tx.run(sql`update ingest_sequences set last_seq = last_seq - 1 where session = ${sessionKey(ids)}`);
}

export function requestInOrder(
  { mailbox }: ServiceContext,
  type: 'finish.requested' | 'handback.requested',
  ids: SessionIds,
): Promise<void> {
  return mailbox.writeAsPresent(userKey(ids), async (tx, generation) =>
    tx.tell(type, { ...ids, generation, seq: await takeNumber(tx, ids) }),
  );
}

/** Cancelling jumps the order: it acts at once, on the messages that were accepted before it. */
export function requestCancel({ mailbox }: ServiceContext, ids: SessionIds): Promise<void> {
  return mailbox.writeAsPresent(userKey(ids), async (tx, generation) => {
    const pending = await tx.first<{ seq: number }>(sql`
      select seq from ingest_messages where session = ${sessionKey(ids)} and outcome is null order by seq desc limit 1`);
    if (pending) await tx.tell('cancel.requested', { ...ids, generation, upToSeq: pending.seq });
  });
}

export function eraseUser({ mailbox }: ServiceContext, ids: UserIds): Promise<void> {
  return mailbox.writeAsNext(userKey(ids), (tx, generation) =>
    tx.tell('user.erased', { owner: { key: userKey(ids), generation } }),
  );
}
