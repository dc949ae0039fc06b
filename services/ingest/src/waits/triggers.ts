// A trigger is set, moved and withdrawn by its name, from the API or by a tool.
import {
  messageKey,
  Refusal,
  type SessionIds,
  type SessionRef,
  sessionKey,
  type Trigger,
  userKey,
  type WaitChange,
} from '@recado/contracts';
import { type FactHandler, PermanentFailure, sql, type Transaction } from '@recado/platform';
import type { Limited } from '../inputs/accept.ts';
import { placeTrigger } from '../inputs/initiated.ts';
import { findMessage } from '../inputs/messages.ts';
import { awaitApp, type Ingest, markUsed, type ReplySlot } from '../inputs/order.ts';
import { bodyHashOf, conflict } from '../inputs/repeats.ts';
import { WITHDRAWN } from '../inputs/withheld.ts';
import { endHeld, findHeld } from '../replies/status.ts';
import type { Located } from './as-messages.ts';
import { endDueWaits } from './clock.ts';
import { fire } from './end.ts';
import { findTrigger, markEnded, putWait, type WaitRow, waitKey } from './store.ts';

/** A trigger's message reuses the trigger's id. Setting a trigger that has already fired gives that message. */
export async function setTrigger(
  ingest: Limited<Ingest>,
  origin: SessionIds,
  { id, dueAt, ...trigger }: Trigger & { id: string; dueAt: number },
): Promise<Located> {
  const isOverBudget = await ingest.spending.isOverBudget(origin.app);
  return ingest.store.writeAsCurrent(userKey(origin), async (tx) => {
    const { ids, withheld } = await placeTrigger(tx, ingest, origin, trigger.channel);
    if (withheld) throw new Refusal('invalid-request', `${withheld.detail}.`);
    await markUsed(tx, ids);
    const { key, row: before } = await findTrigger(tx, origin, id, 'lock');
    const bodyHash = bodyHashOf({ kind: 'trigger', messageId: id, text: trigger.text });
    if (before?.ended && (await findMessage(tx, before.ids, before.id))?.bodyHash === bodyHash) return before;
    const known = await findMessage(tx, origin, id);
    if (known?.bodyHash === bodyHash) return { ids: origin, id };
    if (known) throw conflict();

    const now = Date.now();
    const row = { key, ids, kind: 'trigger', id, changedAt: now, dueAt } as const;
    if (dueAt <= now && !isOverBudget) return { ids, id: (await fire(tx, ingest, row, trigger)).id };
    await putWait(tx, { ...row, wait: { kind: 'trigger', ...trigger } });
    return { ids, id };
  });
}

export function withdrawTrigger(ingest: Ingest, ids: SessionIds, name: string): Promise<void> {
  return ingest.store.writeAsCurrent(userKey(ids), async (tx, generation) => {
    await markUsed(tx, ids);
    await changeTrigger(tx, ingest, { ...ids, generation }, { kind: 'trigger', name, changedAt: Date.now() });
  });
}

/** Applies the changes to waits that a tool call made. The fact may come late, or again in a replay. */
export function changesHandler(ingest: Ingest): FactHandler<'waits.changed'> {
  return {
    async run(task) {
      const { changes, ...ref } = task.data;
      const { app } = ref;
      await awaitApp(ingest, app, task);
      const isOverBudget = await ingest.spending.isOverBudget(app);
      await task.complete(async (tx) => {
        await markUsed(tx, ref);
        const sessions = new Set([sessionKey(ref)]);
        for (const change of changes) {
          if (change.kind !== 'trigger') {
            await markEnded(tx, waitKey(ref, change.kind, change.name), 'withdrawn');
            continue;
          }
          const waitsIn = await changeTrigger(tx, ingest, ref, change).catch(failIfRefused);
          if (waitsIn) sessions.add(sessionKey(waitsIn));
        }
        for (const session of sessions) await endDueWaits(tx, ingest, { app, session, isOverBudget });
      });
    },
  };
}

function failIfRefused(error: unknown): never {
  throw error instanceof Refusal ? new PermanentFailure(error.message) : error;
}

/** Gives the session in which the trigger now waits, unless it was withdrawn or the change is out of date. */
async function changeTrigger(
  tx: Transaction,
  ingest: Ingest,
  { generation, ...origin }: SessionRef,
  { name, changedAt, trigger, madeIn }: WaitChange,
): Promise<SessionIds | undefined> {
  const { key, row: before } = await findTrigger(tx, origin, name, 'lock');
  // Of two changes in the same millisecond, a withdrawal wins.
  const isOutdated = before && (trigger ? before.changedAt >= changedAt : before.changedAt > changedAt);
  if (isOutdated) return undefined;
  // A trigger that moves or removes itself, in its own turn, still says what it has to say.
  if (before?.ended === 'due' && before.id !== madeIn) await withdrawWords(tx, before, generation);

  const row = { key, kind: 'trigger', changedAt } as const;
  if (!trigger) {
    const ended = before?.ended ?? 'withdrawn';
    await putWait(tx, { ...row, ids: before?.ids ?? origin, id: before?.id, dueAt: changedAt, ended });
    return undefined;
  }
  const { dueAt, ...wait } = trigger;
  const { ids } = await placeTrigger(tx, ingest, origin, trigger.channel);
  await markUsed(tx, ids);
  await putWait(tx, {
    ...row,
    ids,
    id: before?.wait && before.id,
    dueAt,
    wait: { kind: 'trigger', ...wait },
  });
  return ids;
}

/** Words that are still in a turn or a queue are checked just before they are sent. Those that are held end now. */
async function withdrawWords(tx: Transaction, { ids, id }: WaitRow, generation: number): Promise<void> {
  await tx.run(sql`update ingest_messages set is_withdrawn = true where key = ${messageKey(ids, id)}`);
  for (const { messageId = '' } of await findHeld(tx, sessionKey(ids))) {
    const slot: Partial<ReplySlot> = JSON.parse((await findMessage(tx, ids, messageId))?.replyTo ?? '{}');
    if ((slot.initiated?.firstId ?? messageId) === id)
      await endHeld(tx, { ...ids, generation, messageId }, WITHDRAWN);
  }
}
