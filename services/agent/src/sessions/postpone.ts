// Ingest holds triggers back while the budget is spent. One that was already queued here goes back to ingest as a wait,
// since waiting in its session's order would keep the user's messages from the budget's reply.
import { firstIdOf, keptIdOf, SessionRef, sessionKey, type TurnInput } from '@recado/contracts';
import type { ServiceContext, Transaction } from '@recado/platform';
import { invocationIdOf } from '../events/build.ts';
import { findSession } from './store.ts';

type Trigger = Extract<TurnInput, { kind: 'trigger' }>;

/** Ingest may learn a little later than the agent that the budget is spent. */
const PAUSE_MS = 5_000;

export async function mustWaitForBudget(
  trigger: Trigger,
  { db, spending }: ServiceContext,
): Promise<boolean> {
  const { app, seq, isWithheld, expiresAt = Number.POSITIVE_INFINITY } = trigger;
  if (isWithheld || expiresAt <= Date.now() || !(await spending.isOverBudget(app))) return false;
  const session = await findSession(db, sessionKey(trigger));
  return session?.turnId !== invocationIdOf(trigger) && seq > (session?.cancelledUpTo ?? 0);
}

export async function postponeTrigger(tx: Transaction, trigger: Trigger): Promise<void> {
  const { messageId, text, expiresAt, receivedAt } = trigger;
  const ref = SessionRef.parse(trigger);
  const again = { text, expiresAt, firstId: firstIdOf(trigger), dueAt: Date.now() + PAUSE_MS };
  await tx.publish('turn.ended', { ...ref, messageId, outcome: { status: 'cancelled' } });
  await tx.publish('waits.changed', {
    ...ref,
    changes: [{ kind: 'trigger', name: keptIdOf(messageId), changedAt: receivedAt, trigger: again }],
  });
}
