// The next step of a turn is a pure function of its events, so resuming after a crash is the same as going on.
import { callsOf, type Exchange, exchangesOf, partsOf, textOf } from '@recado/contracts';
import { clean, isBlank } from '@recado/text';
import type { Ending } from '../events/outcome.ts';
import { opensRetry } from '../prompt/retries.ts';
import { asObject } from '../tools/arguments.ts';
import type { Agent } from '../tools/types.ts';
import { isLooping } from './calls/loop-guard.ts';
import type { Progress } from './state/thread.ts';

type Step =
  | { kind: 'ask'; wrapUp?: 'loop' | 'step_limit' }
  | { kind: 'run'; open: Exchange[] }
  | { kind: 'end'; ending: Ending };

export function nextStep(
  { events, cancelled, handedOff }: Progress,
  { maxSteps }: Pick<Agent, 'maxSteps'>,
  handoffReply: string,
): Step {
  if (cancelled) return { kind: 'end', ending: { status: 'cancelled' } };
  if (handedOff) return { kind: 'end', ending: { status: 'handed_off' } };

  // The log no longer has the message that is being retried.
  if (events.slice(0, 1).some(opensRetry)) return { kind: 'end', ending: { status: 'cancelled' } };

  const exchanges = exchangesOf(events);
  const open = exchanges.filter(({ response }) => !response);
  if (open.length > 0) return { kind: 'run', open };

  const handoff = exchanges.find(({ responseEvent }) => responseEvent?.actions?.escalate);
  if (handoff) {
    const said = textOf(partsOf(handoff.callEvent));
    const text = isBlank(said) ? handoffReply : said;
    const reason = asObject(handoff.call.args)?.reason;
    const handoffReason = typeof reason === 'string' && !isBlank(reason) ? clean(reason) : undefined;
    return { kind: 'end', ending: { status: 'handed_off', text, handoffReason } };
  }

  if (isLooping(exchanges)) return { kind: 'ask', wrapUp: 'loop' };
  const toolRounds = events.filter((event) => callsOf(event).length > 0).length;
  return toolRounds < maxSteps ? { kind: 'ask' } : { kind: 'ask', wrapUp: 'step_limit' };
}
