// How a turn ends, and what its events say to the user.
import {
  callsOf,
  type Event,
  HANDOFF,
  isFromSubAgent,
  type Marks,
  marksOf,
  type Outcome,
  partsOf,
  textOf,
} from '@recado/contracts';
import { clean, isBlank } from '@recado/text';

export interface Ending {
  status: Outcome['status'];
  /** The model's answer. */
  answer?: Event;
  /** The app's fixed reply, or a hook's, when the model has given none. */
  text?: string;
  /** The reply, if an earlier event of the turn already holds it. */
  saidBefore?: string;
  error?: string;
  /** Why the turn failed, for the operator. */
  cause?: string;
  handoffReason?: string;
  marks?: Marks;
}

/** The text that the model wrote with its calls. Text with a hand-off is left out, because it becomes the final reply. */
export function wordsBesideCalls(event: Event): string[] {
  const [calls, text] = [callsOf(event), textOf(partsOf(event))];
  const isHandoff = calls.some(({ name }) => name === HANDOFF);
  return isFromSubAgent(event) || calls.length === 0 || isHandoff || isBlank(text) ? [] : [clean(text)];
}

/** The words that go out before the turn has ended. */
export const interimReplies = (events: Event[]): string[] =>
  events.flatMap((event) => marksOf(event).delayReply ?? wordsBesideCalls(event));

/** `events` must include the turn's last event. */
export function buildOutcome(events: Event[], { status, error, handoffReason, saidBefore }: Ending): Outcome {
  const last = events.at(-1) as Event;
  const text = clean(saidBefore ?? textOf(partsOf(last)));
  const marks = events.map(marksOf);
  const choices = error ? undefined : marks.findLast(({ choices }) => choices)?.choices;
  const awaited = marks.flatMap(({ awaits }) =>
    awaits && !(status === 'cancelled' && awaits.kind === 'approval') ? [[awaits.id, awaits] as const] : [],
  );
  return {
    status,
    reply: text ? { text, choices: choices?.length ? choices : undefined } : undefined,
    error: error ? { code: error } : undefined,
    handoffReason,
    waitingFor: awaited.length > 0 ? [...new Map(awaited).values()] : undefined,
    usage: marksOf(last).usage,
  };
}
