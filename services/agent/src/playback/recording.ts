// The turns of a recorded session, and the inputs that they answered. The log may be Recado's, or any ADK runtime's.
import {
  AnyObject,
  CONFIRMATION,
  callsOf,
  type Event,
  isFromSubAgent,
  marksOf,
  partsOf,
  responsesOf,
  type Session,
  type SessionRef,
  type TurnInput,
  textOf,
} from '@recado/contracts';
import { z } from 'zod';
import { withoutTranscripts } from '../events/transcripts.ts';
import { forModel } from '../prompt/model-view.ts';
import { opensRetry } from '../prompt/retries.ts';
import { opensTurn } from '../prompt/window.ts';

export interface RecordedTurn {
  session: Session;
  /** The turn's position in its session, from 1. */
  number: number;
  /** How many of the session's events came before it. */
  start: number;
  inputEvent: Event;
  /** The turn's events, including those of its retries. */
  events: Event[];
}

const endsTurn = (event: Event): boolean => marksOf(event).status !== undefined && !isFromSubAgent(event);

export function turnsIn(session: Session): RecordedTurn[] {
  const turns: RecordedTurn[] = [];
  let open: RecordedTurn | undefined;
  for (const [start, event] of session.events.entries()) {
    if (opensRetry(event))
      open = turns.findLast(({ inputEvent }) => inputEvent.invocationId === event.invocationId);
    else if (forModel(event).some(opensTurn)) {
      open = { session, number: turns.length + 1, start, inputEvent: event, events: [] };
      turns.push(open);
    }
    open?.events.push(event);
    if (endsTurn(event)) open = undefined;
  }
  return turns;
}

/** Whether the agent finished the turn. One that was cancelled, forgotten, unfinished or not the agent's cannot be compared. */
export function isPlayable({ inputEvent, events }: RecordedTurn): boolean {
  const { messageId, writer, screening, consent } = marksOf(inputEvent);
  if (screening?.verdict === 'forgotten' || consent) return false;
  if (!messageId) return events.some((event) => event.author !== 'user' && partsOf(event).length > 0);
  const { status } = marksOf(events.at(-1) ?? inputEvent);
  if (status === 'handed_off') return events.some((event) => callsOf(event).length > 0);
  return (!writer || writer === 'business') && (status === 'answered' || status === 'failed');
}

/** Whether the user got the fallback reply, even if a retry made up for it. */
export const hasFailed = ({ events }: RecordedTurn): boolean =>
  events.some((event) => endsTurn(event) && marksOf(event).error !== undefined);

/** A reply of the app's model after which the turn went on: calls, or a draft that was dropped. */
export const isModelStep = (event: Event): boolean =>
  !isFromSubAgent(event) && (marksOf(event).redraft || callsOf(event).length > 0);

export const repliesIn = (events: Event[]): number => events.filter(isModelStep).length;

/** The ids of the turn's input, of the messages that joined it, and of its retries. */
export const messageIdsOf = ({ events }: RecordedTurn): string[] =>
  events.flatMap((event) => marksOf(event).messageId ?? []);

/** The reverse of `inputEvents`. */
export function rebuildInput(inputEvent: Event, log: Event[], ref: SessionRef, seq: number): TurnInput {
  const { messageId = inputEvent.id, writer, resumes, followsUp } = marksOf(inputEvent);
  const input = { ...ref, seq, messageId, receivedAt: Math.round(inputEvent.timestamp * 1000) };
  if (followsUp) return { ...input, kind: 'followUp', afterEvent: 0 };
  if (writer) return { ...input, kind: 'trigger', text: textOf(partsOf(inputEvent)) };
  if (!resumes) {
    const stateDelta = inputEvent.actions?.stateDelta ?? undefined;
    return {
      ...input,
      kind: 'message',
      ...withoutTranscripts(partsOf(inputEvent), marksOf(inputEvent)),
      stateDelta,
    };
  }

  const { call, how, by, note } = resumes;
  const [answer] = responsesOf(inputEvent);
  if (answer?.name !== CONFIRMATION) {
    const result = how === 'answered' ? AnyObject.parse(answer?.response) : undefined;
    return { ...input, kind: 'callback', call, result };
  }
  const request = log.flatMap(callsOf).findLast(({ id }) => id === answer.id);
  return {
    ...input,
    kind: 'decision',
    waitId: answer.id ?? '',
    call,
    shown: Request.safeParse(request?.args).data?.originalFunctionCall.args ?? {},
    decision: how === 'expired' ? undefined : { approved: how === 'approved', by, note },
  };
}

const Request = z.object({ originalFunctionCall: z.object({ args: AnyObject }) });
