// What ends a turn in place of a model, once the app's budget is spent.
import { BUDGET_SPENT, marksOf } from '@recado/contracts';
import { type Ending, isUnasked } from '../../events/outcome.ts';
import { isFollowUp } from '../../tools/handoff.ts';
import { isPersonAvailable } from '../middleware/hooks.ts';
import type { Thread } from '../state/thread.ts';

/** A turn that a model has begun goes on to its end, since its tools may have acted and the user must be told. */
export async function stopAtBudget({ turn }: Thread): Promise<Ending | undefined> {
  const { app, events } = turn;
  if (!app.budget || turn.sinceInput.some((event) => marksOf(event).model)) return undefined;
  if (!(await turn.context.spending.isOverBudget(app.name))) return undefined;

  const mayHandOff = app.handoff && !isUnasked(events) && !isFollowUp(events);
  if (mayHandOff && (await isPersonAvailable(turn)))
    return { status: 'handed_off', text: app.handoffReply, handoffReason: BUDGET_SPENT };
  return {
    status: 'failed',
    text: app.budget.reply ?? app.fallbackReply,
    error: 'budget_reached',
    cause: BUDGET_SPENT,
  };
}
