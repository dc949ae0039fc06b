// The feed's events of a hand-off. Its facts may come out of order, so each of them, the end too, can record the start.
import { type FactData, sessionKey } from '@recado/contracts';
import { type Apps, sql, type Transaction } from '@recado/platform';
import { recordEventOnce } from '../events/index.ts';

/** Call after `recordHandoff`, whose lock keeps the session from being deleted meanwhile. */
export async function recordHandoffEvents(
  tx: Transaction,
  apps: Apps,
  { seq, handoff, ended, was, at, ...about }: FactData<'handoff.changed'>,
): Promise<void> {
  const state = handoff ?? was;
  const deleted = sql`select 1 from ingest_handoffs where session = ${sessionKey(about)} and deleted_seq >= ${seq}`;
  if (!state || (await tx.first(deleted))) return;

  const { since, reason, assignee, firstSeq = since } = state;
  const data = { since: new Date(since).toISOString(), reason, assignee };
  const event = { about, identity: [firstSeq] };
  await recordEventOnce(tx, apps, { ...event, type: 'handoff.started', data, at: since });
  if (ended)
    await recordEventOnce(tx, apps, {
      ...event,
      type: 'handoff.ended',
      data: { ...data, why: ended },
      at,
    });
}
