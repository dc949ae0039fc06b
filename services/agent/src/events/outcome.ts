// How a turn ends, and what its events say to the user.
import {
  type Attachment,
  type Awaited,
  callsOf,
  type Event,
  HANDOFF,
  isFromSubAgent,
  type Marks,
  marksOf,
  type Outcome,
  partsOf,
  responsesOf,
  textOf,
  WITHDRAW_APPROVAL,
} from '@recado/contracts';
import { clean, isBlank } from '@recado/text';
import { z } from 'zod';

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
  const calls = callsOf(event);
  const text = textOf(partsOf(event));
  const isHandoff = calls.some(({ name }) => name === HANDOFF);
  return isFromSubAgent(event) || calls.length === 0 || isHandoff || isBlank(text) ? [] : [clean(text)];
}

/** The words that go out before the turn has ended. */
export const interimReplies = (events: Event[]): string[] =>
  events.flatMap((event) => marksOf(event).delayReply ?? wordsBesideCalls(event));

/** Whether the turn answers a trigger, for which no user is waiting. */
export const isUnasked = ([first]: Event[]): boolean =>
  first !== undefined && marksOf(first).writer === 'business';

/** A trigger that comes to nothing fails, and sends no fallback reply to a user who wrote nothing. */
export function withoutUnaskedApology(events: Event[], ending: Ending): Ending {
  if (!ending.error || !isUnasked(events)) return ending;
  const cause = ending.cause ?? `The trigger got no reply (${ending.error})`;
  return { ...ending, status: 'failed', text: undefined, cause };
}

/** The ids of the approvals that the model has withdrawn. */
export const withdrawnIn = (events: Event[]): string[] =>
  events
    .flatMap(responsesOf)
    .flatMap(
      ({ name, response }) =>
        (name === WITHDRAW_APPROVAL && Withdrawn.safeParse(response).data?.withdrawn) || [],
    )
    .map(({ id }) => id);

const Withdrawn = z.object({ withdrawn: z.array(z.object({ id: z.string() })) });

/** The files that the turn's tools, or the person whose reply it is, have attached. The same file counts once. */
export const filesIn = (events: Event[]): Attachment[] => [
  ...new Map(
    events.flatMap((event) => marksOf(event).attached ?? []).map((file) => [file.url, file]),
  ).values(),
];

/** `events` must include the turn's last event. */
export function buildOutcome(events: Event[], { status, error, handoffReason, saidBefore }: Ending): Outcome {
  const last = events.at(-1) as Event;
  const text = clean(saidBefore ?? textOf(partsOf(last)));
  const marks = events.map(marksOf);
  const choices = error ? undefined : marks.findLast(({ choices }) => choices)?.choices;
  const { attachments } = marksOf(last);
  const withdrawn = withdrawnIn(events);
  const isOpen = ({ kind, id }: Awaited): boolean =>
    kind === 'callback' || (status !== 'cancelled' && !withdrawn.includes(id));
  const awaited = marks.flatMap(({ awaits }) =>
    awaits && isOpen(awaits) ? [[awaits.id, awaits] as const] : [],
  );
  return {
    status,
    reply:
      text || attachments ? { text, choices: choices?.length ? choices : undefined, attachments } : undefined,
    error: error ? { code: error } : undefined,
    handoffReason,
    waitingFor: awaited.length > 0 ? [...new Map(awaited).values()] : undefined,
    usage: marksOf(last).usage,
    appVersion: marksOf(last).appVersion,
  };
}
