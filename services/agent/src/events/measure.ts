// What a turn adds to the reports. It follows from the turn's events alone.
import {
  addCounts,
  type Counts,
  callCounts,
  duration,
  type Event,
  keyOf,
  type Measurement,
  marksOf,
  partsOf,
  responsesOf,
} from '@recado/contracts';
import { asObject } from '../tools/arguments.ts';
import { awaitsApproval, namedNoTool, UNKNOWN_TOOL, wasInterrupted } from '../tools/results.ts';
import { wordsBesideCalls } from './outcome.ts';

/** A session's open conversation. What becomes of it is counted where and when it began. */
export interface Conversation {
  at: number;
  channel: string;
  version?: number;
  /** It has had a person, or a failure. */
  neededHelp?: true;
}

interface TurnFacts {
  app: string;
  channel: string;
  version?: number;
  /** How many more messages it answered. */
  merged: number;
  isDecision: boolean;
}

export interface Measured {
  measurements: Measurement[];
  conversation?: Conversation;
}

/** A client that appends an event may give it any time. */
export const millisecondsOf = ({ timestamp }: Event): number =>
  Math.max(0, Math.min(Math.round(timestamp * 1000), Date.now()));

/** `events` run from the turn's input to its last event. */
export function measureTurn(
  { app, channel, version, merged, isDecision }: TurnFacts,
  events: Event[],
  open: Conversation | undefined,
): Measured {
  const [first, last] = [events[0], events.at(-1)] as [Event, Event];
  const { writer, resumes, retryOf, followsUp } = marksOf(first);
  const { status, error } = marksOf(last);
  const isMessage = !writer && !resumes && !retryOf && !followsUp;
  const at = millisecondsOf(first);

  const counts: Counts = {};
  for (const event of events)
    addCounts(counts, { models: { turn: modelCalls(event) }, tools: toolCalls(event) });
  if (isMessage)
    addCounts(counts, { messages: 1 + merged, conversations: Number(!open), ...firstReply(events) });
  if ((error || status === 'failed') && !retryOf) counts.failures = { [error ?? 'unknown']: 1 };
  if (resumes && isDecision) counts.approvals = { [resumes.how]: 1 };

  // A model that repeats a call is given the same approval, even in a later turn.
  const approvals = events.flatMap((event) => {
    const { kind, id } = marksOf(event).awaits ?? {};
    return kind === 'approval'
      ? { id: keyOf('approval', `${id}`), counts: { approvals: { requested: 1 } } }
      : [];
  });
  const conversation = open ?? (isMessage ? { at, channel, version } : undefined);
  const neededHelp = error || status === 'failed' || status === 'handed_off' || writer === 'person';
  return {
    measurements: [{ id: keyOf('turn', last.id, at), counts }, ...approvals].map((one) => ({
      ...one,
      app,
      channel,
      version,
      at,
    })),
    conversation: conversation && neededHelp ? { ...conversation, neededHelp: true } : conversation,
  };
}

export const measureEnd = (
  { key, app }: { key: string; app: string },
  { at, channel, version, neededHelp }: Conversation,
): Measurement => ({
  id: keyOf('conversation', key, at),
  app,
  channel,
  version,
  at,
  counts: { ended: 1, resolved: neededHelp ? 0 : 1 },
});

/** A call that failed costs nothing. One whose reply was unusable is paid for in `spent`, with the call that followed it. */
function modelCalls(event: Event): NonNullable<Counts['models']>['turn'] {
  const { model, preamble, spent, failedCalls = [] } = marksOf(event);
  const name = model ?? preamble?.model;
  const calls =
    name && (model || spent) ? { [name]: { ...callCounts(spent), calls: Number(Boolean(model)) } } : {};
  for (const failed of failedCalls) addCounts<object>(calls, { [failed.model]: { calls: 1 } });
  return calls;
}

/** A response that has no duration was written without running anything, as for a refused approval, or for a call that never returned. */
function toolCalls(event: Event): Counts['tools'] {
  const { durationMs: totalMs } = marksOf(event);
  const [called] = responsesOf(event);
  if (!called?.name || awaitsApproval(called.response)) return {};
  if (totalMs === undefined && !wasInterrupted(called.response)) return {};
  const name = namedNoTool(called.response) ? UNKNOWN_TOOL : called.name;
  return { [name]: { calls: 1, errors: asObject(called.response)?.error ? 1 : 0, totalMs: totalMs ?? 0 } };
}

/** A fallback reply is no reply. */
function firstReply(events: Event[]): Counts {
  const isReply = (event: Event): boolean =>
    event.turnComplete
      ? !marksOf(event).error && marksOf(event).status !== 'cancelled' && partsOf(event).length > 0
      : wordsBesideCalls(event).length > 0;
  const reply = events.find(isReply);
  return reply ? { firstReply: duration(millisecondsOf(reply) - millisecondsOf(events[0] as Event)) } : {};
}
