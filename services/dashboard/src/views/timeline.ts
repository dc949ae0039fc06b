// From a session's events to turns.
import {
  type Choices,
  callsOf,
  type Event,
  exchangesOf,
  isJsonObject,
  marksOf,
  type Usage,
} from '@recado/contracts';
import { excerpt } from './details.ts';
import { startsTurn, type TurnInput, textExcerpt, toInput } from './inputs.ts';
import { buildSpans, type Span, timeOf } from './spans.ts';

export interface Turn {
  id: string;
  messageId?: string;
  /** The failed message that this turn goes on with. */
  retryOf?: string;
  /** What the user was told before the turn had ended. */
  interim: string[];
  start: number;
  end: number;
  /** Missing if the turn's first events are on an earlier page. */
  message?: TurnInput;
  /** The messages that came while it ran, and share its reply. */
  merged: TurnInput[];
  reply?: string;
  choices: Choices;
  /** The names of the reply's files. */
  files: string[];
  /** What the model wrote for the person who takes over. */
  handoffReason?: string;
  hookErrors: string[];
  transcriptionErrors: string[];
  /** Missing until the turn ends. A turn that another runtime ran never has one. */
  status?: string;
  error?: string;
  usage?: Usage;
  /** The version that it ran on, if its app is made from a template. */
  appVersion?: number;
  spans: Span[];
}

export function buildTimeline(logged: Event[]): Turn[] {
  // News of a delivery is for the model. The page shows a turn's delivery as ingest has it.
  const events = logged.filter((event) => !marksOf(event).delivery);
  const starts = events.flatMap((event, index) => (index === 0 || startsTurn(event) ? index : []));
  return starts.map((start, index) =>
    buildTurn(events.slice(start, starts[index + 1]) as [Event, ...Event[]]),
  );
}

function buildTurn(events: [Event, ...Event[]]): Turn {
  const [first] = events;
  const last =
    events.findLast((event) => !marksOf(event).parentCall && !marksOf(event).summaryBefore) ?? first;
  const { status, error, usage, appVersion } = marksOf(last);
  const marks = events.map(marksOf);
  const offered = status && !error ? marks.findLast(({ choices }) => choices)?.choices : undefined;
  const reply =
    (last.author !== 'user' && !startsTurn(last) && callsOf(last).length === 0 && textExcerpt(last)) ||
    undefined;
  return {
    id: first.id,
    messageId: marksOf(first).messageId,
    retryOf: marksOf(first).retryOf,
    interim: events.flatMap(interimTexts).filter((words) => words !== reply),
    start: timeOf(first),
    end: Math.max(...events.map(timeOf)),
    message: startsTurn(first) ? toInput(first) : undefined,
    merged: events.filter((event) => marksOf(event).mergedInto).map(toInput),
    reply,
    choices: (reply && offered) || [],
    files: (marksOf(last).attachments ?? []).map(({ name, mimeType }) => name ?? mimeType),
    handoffReason: handoffReasonIn(events),
    hookErrors: [...new Set(marks.flatMap(({ hookError }) => (hookError ? excerpt(hookError) : [])))],
    transcriptionErrors: [
      ...new Set(
        marks
          .flatMap(({ voiceNotes = [] }) => voiceNotes)
          .flatMap(({ error }) => (error ? excerpt(error) : [])),
      ),
    ],
    status: controlStatus(first) ?? status,
    error,
    usage,
    appVersion,
    spans: buildSpans(events),
  };
}

/** A hand-off and a hand-back are one event each, and no turn follows them. */
function controlStatus(event: Event): string | undefined {
  const { handoffReason, handoffEnded } = marksOf(event);
  return handoffReason ? 'handed_off' : handoffEnded && 'handed_back';
}

function interimTexts(event: Event): string[] {
  const { delayReply, parentCall } = marksOf(event);
  const words = delayReply ?? (callsOf(event).length > 0 && !parentCall ? textExcerpt(event) : '');
  return words.trim() ? [words] : [];
}

function handoffReasonIn(events: Event[]): string | undefined {
  const args = exchangesOf(events).find(({ responseEvent }) => responseEvent?.actions?.escalate)?.call.args;
  return isJsonObject(args) && typeof args.reason === 'string' ? excerpt(args.reason) : undefined;
}
