import { partsOf, textOf } from '@recado/contracts';
import { type Ending, isUnasked } from '../../events/outcome.ts';
import { beforeTrigger, HookFailed, stoppedBy } from '../middleware/hooks.ts';
import type { Turn } from '../state/turn.ts';

const SKIPPED: Ending = { status: 'cancelled' };

/** The ending of a trigger that is to cost no model call. One that the model has acted on goes on. */
export async function skipTrigger(turn: Turn): Promise<Ending | undefined> {
  if (!isUnasked(turn.events) || turn.cancelled) return undefined;
  const [trigger, ...later] = turn.events.filter((event) => partsOf(event).length > 0);
  if (!trigger || later.length > 0) return undefined;
  const { input } = turn;
  if (input.kind === 'trigger' && (input.isWithheld || (input.expiresAt ?? Infinity) <= Date.now()))
    return SKIPPED;
  if (turn.handedOff) return undefined;
  try {
    // The first part is the note that says who wrote it.
    return (await beforeTrigger(turn, textOf(partsOf(trigger).slice(1)))) ? SKIPPED : undefined;
  } catch (error) {
    if (error instanceof HookFailed) return stoppedBy(turn, error);
    throw error;
  }
}
