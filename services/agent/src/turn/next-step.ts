// The next step of a turn is a pure function of its events, so resuming after a crash is the same as going on.
import {
  callsOf,
  type Event,
  type Exchange,
  exchangesOf,
  type Marks,
  type Outcome,
  partsOf,
  textOf,
} from '@recado/contracts';
import { clean, isBlank } from '@recado/text';
import type { Agent } from '../app.ts';
import { asObject } from '../tools/arguments.ts';
import { isLooping } from './loop-guard.ts';
import { opensRetry } from './retries.ts';

export interface Ending {
  status: Outcome['status'];
  /** The model's answer. */
  answer?: Event;
  /** Recado's own words, where the model has none. */
  text?: string;
  /** The reply, where an earlier event of the turn has it. */
  saidBefore?: string;
  error?: string;
  /** For the operator, of a turn that failed. */
  cause?: string;
  handoffReason?: string;
  marks?: Marks;
}

type Step =
  | { kind: 'ask'; wrapUp?: 'loop' | 'step_limit' }
  | { kind: 'run'; open: Exchange[] }
  | { kind: 'end'; ending: Ending };

export interface Progress {
  events: Event[];
  cancelled: boolean;
  /** A human had the session before this turn began. */
  handedOff: boolean;
}

export function nextStep(
  { events, cancelled, handedOff }: Progress,
  { maxSteps }: Pick<Agent, 'maxSteps'>,
  handoffReply: string,
): Step {
  if (cancelled) return { kind: 'end', ending: { status: 'cancelled' } };
  if (handedOff) return { kind: 'end', ending: { status: 'handed_off' } };

  // A retry of a message that the log no longer has.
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
  const steps = events.filter((event) => callsOf(event).length > 0).length;
  return steps < maxSteps ? { kind: 'ask' } : { kind: 'ask', wrapUp: 'step_limit' };
}
