import type { Awaited, Choices, Event, JsonObject, Outcome, Usage, WaitingCall } from '@recado/contracts';
import type { Briefing } from './prompt/briefing.ts';

/** A model call that gave an error, or a reply that was of no use. */
export interface FailedCall {
  model: string;
  httpStatus?: number;
  error: string;
  /** In milliseconds. */
  startedAt: number;
  durationMs: number;
}

/** What Recado notes on the events that it writes, under `customMetadata.recado`. */
export interface Marks {
  /** On a turn's first and last event. */
  messageId?: string;
  /** On an input's event: when it was accepted, in the words that the model is told. */
  time?: string;
  /** On a session's first event, if a turn wrote it: the state that it found, without `app:` names. */
  stateBefore?: JsonObject;
  /** On a trigger and a person's reply: who wrote it, and the person's name. */
  writer?: 'business' | 'person';
  by?: string;
  /** On the end of a wait: the call that waited, in the voice of this author. */
  resumes?: {
    call: WaitingCall;
    author: string;
    how: 'approved' | 'refused' | 'expired' | 'answered';
    by?: string;
    note?: string;
  };
  /** On a message: which of its parts were given to a transcriber. A note's words are in the part after it. */
  voiceNotes?: { part: number; model: string; hasWords: boolean; error?: string }[];
  /** On a message that joined another's turn. */
  mergedInto?: string;
  /** The event stands for a reply that was dropped, because more messages had come. */
  redraft?: true;
  /** On a call's interim response. */
  awaits?: Awaited;
  /** On a call's response: what its tool offered. */
  choices?: Choices;
  /** This tool is about to run while nothing else does, in this attempt at its step. */
  triedAlone?: { tool: string; attempts: number };
  /** Why a person took the session. */
  handoffReason?: string;
  /** For the operator. No model is shown it. */
  hookError?: string;
  /** On the first event of a retry: the message that failed. */
  retryOf?: string;
  /** The words that told the user of a delay. No model is shown them. */
  delayReply?: string;
  /** On the event of the first model call after a message. */
  briefing?: Briefing;
  /** On the event of a model call: the model that was asked last, and the keys of what it was given. */
  preamble?: { model: string; instruction?: string; tools: string; toolsOff?: true };
  /** On a compaction event: the id of the first event that its summary does not cover. */
  summaryBefore?: string;
  /** The calls that failed on the way to this event. */
  failedCalls?: FailedCall[];
  /** On the last event of a turn, and of a sub-agent. */
  status?: Outcome['status'];
  error?: string;
  /** On a turn's last event: the sum of what its events `spent`. */
  usage?: Usage;
  /** The tokens of the model calls behind this event, those whose replies were unusable included. */
  spent?: Usage;
  /** The model that wrote the event, whose signatures mean nothing to another. */
  model?: string;
  /** A hook failed on this turn's message, or the provider refused this turn, the history before it, or the attachments so far. That stays out of later prompts. */
  refused?: 'turn' | 'history' | 'attachments';
  /** How long the model or the tool took. */
  durationMs?: number;
  /** How often the turn had been taken up when it wrote the event, unless only once. */
  attempt?: number;
  /** On a sub-agent's events: the id of the call that it is answering. */
  parentCall?: string;
}

export const marksOf = (event: Event): Marks =>
  (event.customMetadata?.recado as Marks | null | undefined) ?? {};

export function marked(event: Event, marks: Marks): Event {
  const given = Object.entries(marks).filter(([, value]) => value !== undefined);
  if (given.length === 0) return event;
  return withMarks(event, { ...marksOf(event), ...Object.fromEntries(given) });
}

/** With these marks and no others. */
export const withMarks = (event: Event, recado: Marks): Event => ({
  ...event,
  customMetadata: { ...event.customMetadata, recado },
});

/** Whether a sub-agent wrote the event. `branch` alone cannot say: other runtimes set it on the main conversation too. */
export const isInner = (event: Event): boolean => marksOf(event).parentCall !== undefined;
