// Opens and finds the waits of tool calls: approvals and callbacks.
import {
  type Answer,
  type Approval,
  type Ask,
  canonicalJson,
  MAX_APPROVALS_LISTED,
  ownerOf,
  Refusal,
  type SessionIds,
  sessionKey,
  type UserIds,
  type Wait,
} from '@recado/contracts';
import { appPart, type Sql, type Statement, sql } from '@recado/platform';
import { recordEvent } from '../events/index.ts';
import { lastWritten } from '../inputs/messages.ts';
import { appWebhook, type Ingest, markUsed } from '../inputs/order.ts';
import {
  findWait,
  findWaits,
  isOwnApproval,
  isPendingApproval,
  markEnded,
  putWait,
  type WaitRow,
  waitKey,
} from './store.ts';

export async function openWait(
  ingest: Ingest,
  { name, messageId, wait, dueAt, ...ref }: Ask<'wait.open'>,
): Promise<{ id: string }> {
  const { generation: _generation, ...ids } = ref;
  // The agent asks again, until it reaches a copy that has the app and so knows of its webhook.
  if (!ingest.outages.provides(appPart(ids.app)))
    throw new Refusal('unavailable', `Ingest's config lacks ${appPart(ids.app)}.`);
  const key = waitKey(ids, wait.kind, name);
  return ingest.store.writeAs(ownerOf(ref), async (tx) => {
    await markUsed(tx, ids);
    const known = await findWait(tx, key);
    if (known) return { id: known.id };
    const same = await sameApproval(tx, sessionKey(ids), wait);
    if (same) return { id: await putWait(tx, same) };

    const row = { key, ids, kind: wait.kind, changedAt: Date.now(), dueAt, wait };
    const id = await putWait(tx, row);
    const [approval] = asApproval({ ...row, id });
    if (!approval) return { id };
    const data = { messageId, ...approval };
    await recordEvent(tx, { type: 'approval.requested', about: ref, identity: [id], data });
    const webhook = appWebhook(ingest, ids.app);
    if (webhook)
      await tx.publish('reply.due', { ...ref, ...webhook, messageId, approval, endedAt: Date.now() });
    return { id };
  });
}

/**
 * If the model repeats a call whose approval is pending, that approval is reused, so the call cannot be approved twice.
 * It then counts as asked after the latest message.
 */
async function sameApproval(
  tx: Sql,
  session: string,
  wait: Ask<'wait.open'>['wait'],
): Promise<WaitRow | undefined> {
  if (wait.kind !== 'approval') return undefined;
  const pending = await findWaits(tx, sql`session = ${session} and ${isPendingApproval()}`);
  const what = ({ call, shown }: typeof wait): string =>
    canonicalJson([call.agent ?? null, call.name, shown]);
  for (const row of pending)
    if (row.wait?.kind === 'approval' && what(row.wait) === what(wait))
      return { ...row, wait: { ...row.wait, afterSeq: wait.afterSeq } };
  return undefined;
}

export function withdrawApprovals(
  { store }: Ingest,
  { tool, beforeSeq, ...ref }: Ask<'approvals.withdraw'>,
): Promise<Answer<'approvals.withdraw'>> {
  const { generation: _generation, ...ids } = ref;
  return store.writeAs(ownerOf(ref), async (tx) => {
    await markUsed(tx, ids);
    const pending = await findPending(tx, sql`and session = ${sessionKey(ids)}`);
    const rows = pending.filter(
      ({ wait }) => wait?.kind === 'approval' && wait.call.name === tool && (wait.afterSeq ?? 0) < beforeSeq,
    );
    for (const { key } of rows) await markEnded(tx, key, 'withdrawn');
    return rows.flatMap(asApproval).map(({ id, args }) => ({ id, args }));
  });
}

/** An approval or a callback, by the id that its turn was given. */
export async function requireWait(db: Sql, app: string, kind: Wait['kind'], id: string): Promise<WaitRow> {
  const [row] = await findWaits(db, sql`id = ${id} and app = ${app} and kind = ${kind}`);
  if (!row) throw new Refusal('not-found', `This app has no ${kind} with this id.`);
  return row;
}

/** Only an approval that is this user's to decide. */
export async function ownApproval(db: Sql, user: UserIds, id: string): Promise<WaitRow> {
  const [row] = await findWaits(db, sql`id = ${id} and ${isOwnApproval(user)}`);
  if (!row) throw new Refusal('not-found', 'This user has no approval of their own with this id.');
  return row;
}

/** Like `ownApproval`, but only while it can still be decided. */
export const ownPendingApproval = async (db: Sql, user: UserIds, id: string): Promise<WaitRow | undefined> =>
  (await findPending(db, sql`and id = ${id} and ${isOwnApproval(user)}`))[0];

/** Of one app or of all, the first to expire first. */
export const pendingApprovals = (db: Sql, apps?: string[]): Promise<(Approval & { app: string })[]> =>
  listPending(db, apps ? sql`and app = any(${apps})` : sql``);

/** Those of one session that staff may decide. */
export const sessionApprovals = (db: Sql, ids: SessionIds): Promise<(Approval & { app: string })[]> =>
  listPending(db, sql`and session = ${sessionKey(ids)} and approver = 'operator'`);

async function listPending(db: Sql, only: Statement): Promise<(Approval & { app: string })[]> {
  const rows = await findPending(db, only);
  const written = await lastWritten(
    db,
    rows.map(({ ids }) => sessionKey(ids)),
  );
  return rows.flatMap((row) => {
    const { ids, wait } = row;
    const askedAfter = (wait?.kind === 'approval' && wait.afterSeq) || Number.POSITIVE_INFINITY;
    const overtaken = (written.get(sessionKey(ids)) ?? 0) > askedAfter || undefined;
    return asApproval(row).map((approval) => ({ ...approval, app: ids.app, overtaken }));
  });
}

/** An API key may pass on a user's decision. A member of staff may not make it for them. */
export function requireOperators({ wait }: WaitRow): void {
  if (wait?.kind === 'approval' && wait.approver === 'user')
    throw new Refusal('invalid-request', 'Only the user may decide this approval.');
}

/** The pending approvals that this user may decide, the first to expire first. */
export async function ownApprovals(db: Sql, user: UserIds): Promise<Approval[]> {
  return (await findPending(db, sql`and ${isOwnApproval(user)}`)).flatMap(asApproval);
}

const findPending = (db: Sql, only: Statement): Promise<WaitRow[]> =>
  findWaits(db, sql`${isPendingApproval()} ${only} order by due_at, key limit ${MAX_APPROVALS_LISTED}`);

function asApproval({ id, ids, wait, dueAt }: WaitRow): Approval[] {
  if (wait?.kind !== 'approval') return [];
  const { call, shown: args, text, approver } = wait;
  const expiresAt = new Date(dueAt).toISOString();
  return [{ id, userId: ids.user, sessionId: ids.session, tool: call.name, args, text, approver, expiresAt }];
}
