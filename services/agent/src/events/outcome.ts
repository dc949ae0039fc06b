// What a turn's events say to the user.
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

/** The model's words beside its calls. Those beside a hand-off are the turn's last, and are not among them. */
export function wordsBesideCalls(event: Event): string[] {
  const [calls, text] = [callsOf(event), textOf(partsOf(event))];
  const isHandoff = calls.some(({ name }) => name === HANDOFF);
  return isFromSubAgent(event) || calls.length === 0 || isHandoff || isBlank(text) ? [] : [clean(text)];
}

/** The words that go out before the turn has ended. */
export const writtenIn = (events: Event[]): string[] =>
  events.flatMap((event) => marksOf(event).delayReply ?? wordsBesideCalls(event));

/** Of a turn's events, its last one included. */
export function outcomeOf(events: Event[], { status, error, handoffReason, saidBefore }: Ending): Outcome {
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
