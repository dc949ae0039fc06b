// Turns a turn's events into the spans of its waterfall: waits, model calls and tool calls.
import {
  CONFIRMATION,
  callsOf,
  type Event,
  type Exchange,
  exchangesOf,
  isJsonObject,
  type Marks,
  marksOf,
  partsOf,
  responsesOf,
  type Usage,
} from '@recado/contracts';
import { z } from 'zod';
import { type Detail, excerpt, modelDetails, toolDetails } from './details.ts';
import { startsTurn } from './inputs.ts';

export interface Span {
  kind: 'wait' | 'retry' | 'model' | 'tool';
  name: string;
  /** In milliseconds, as all times here. A call that has no result yet has no end. */
  start: number;
  end?: number;
  failed?: boolean;
  /** Why the call did not have its usual effect, though nothing went wrong. */
  remark?: string;
  usage?: Usage;
  /** The error of a failed model call. */
  error?: string;
  /** The event by which a model call's prompt can be asked for. */
  eventId?: string;
  details: Detail[];
  /** The spans of the sub-agent that this call started. */
  spans: Span[];
}

export const timeOf = (event: Event): number => Math.round(event.timestamp * 1000);

export function buildSpans([first, ...rest]: [Event, ...Event[]]): Span[] {
  // A merged message has the time at which it was sent, which may be before the event ahead of it.
  const events = [withResumedCall(first), ...rest.filter((event) => !marksOf(event).mergedInto)];
  const exchanges = exchangesOf(events);
  const main: Span[] = [];
  const byCall = new Map<string | null | undefined, Span>();
  let before = timeOf(first);
  let attempt = 1;

  for (const event of events) {
    const marks = marksOf(event);
    const spans = (marks.parentCall && byCall.get(marks.parentCall)?.spans) || main;
    const start = marks.durationMs === undefined ? before : timeOf(event) - marks.durationMs;
    const pause = { start: before, end: Math.max(before, start), details: [], spans: [] };

    if (marks.attempt !== undefined && marks.attempt > attempt) {
      attempt = marks.attempt;
      const end = marks.durationMs === undefined ? timeOf(event) : pause.end;
      spans.push({ ...pause, end, kind: 'retry', name: `Waiting for attempt ${attempt}` });
    } else if (event === events[1] && marks.durationMs !== undefined && startsTurn(first)) {
      spans.unshift({ ...pause, kind: 'wait', name: 'Queued' });
    }

    spans.push(...modelSpans(event, start));
    for (const exchange of exchanges.filter(({ callEvent }) => callEvent === event)) {
      const span = exchange.call.name === CONFIRMATION ? confirmationSpan(exchange) : toolSpan(exchange);
      byCall.set(exchange.call.id, span);
      spans.push(span);
    }
    before = timeOf(event);
  }
  return main;
}

/** An input that ends a wait holds the response to an earlier turn's call, so that call is inserted before it. */
function withResumedCall(opening: Event): Event {
  const functionCall = marksOf(opening).resumes?.call;
  return functionCall
    ? { ...opening, content: { role: 'user', parts: [{ functionCall }, ...partsOf(opening)] } }
    : opening;
}

/** Recado ends some turns in words that no model wrote. Those have a status, and no duration. */
function isModelCall(event: Event): boolean {
  const { status, durationMs } = marksOf(event);
  if (startsTurn(event) || responsesOf(event).length > 0) return false;
  if (callsOf(event).some(({ name }) => name === CONFIRMATION)) return false;
  return durationMs !== undefined || (event.content?.role === 'model' && status === undefined);
}

function modelSpans(event: Event, start: number): Span[] {
  const { model, preamble, failedCalls = [], spent, status, error, redraft } = marksOf(event);
  const eventId = preamble && event.id;
  const failures = failedCalls.map((call) => ({ ...failedSpan(call), eventId }));
  const last = failures.at(-1);
  const logged = { usage: spent, details: modelDetails(event) };
  // If every model call failed, the event is not a call itself, so its details go on the last failure.
  if (last && !model && status !== 'cancelled')
    return failures.with(-1, {
      ...last,
      ...logged,
      details: logged.details.filter(({ label }) => label !== 'Text'),
    });
  if (!isModelCall(event)) return failures;
  const isCut = status === 'cancelled' && !model;
  const span: Span = {
    kind: 'model',
    name: model ?? preamble?.model ?? event.author,
    start: last?.end ?? start,
    end: timeOf(event),
    failed: error !== undefined,
    error,
    remark: (redraft && 'Draft dropped') || (isCut && 'Cancelled') || undefined,
    eventId,
    ...logged,
    spans: [],
  };
  return [...failures, span];
}

type FailedCall = NonNullable<Marks['failedCalls']>[number];

function failedSpan({ model, httpStatus, error, startedAt, durationMs }: FailedCall): Span {
  return {
    kind: 'model',
    name: httpStatus ? `${model}: ${httpStatus}` : model,
    start: startedAt,
    end: startedAt + durationMs,
    failed: true,
    error: excerpt(error),
    details: [],
    spans: [],
  };
}

function toolSpan(exchange: Exchange): Span {
  const { call, callEvent, response, responseEvent } = exchange;
  const end = responseEvent && timeOf(responseEvent);
  const durationMs = responseEvent && marksOf(responseEvent).durationMs;
  const whyNotRun = reasonNotRun(exchange);
  const isInterim = responseEvent && marksOf(responseEvent).awaits?.kind === 'callback';
  return {
    kind: 'tool',
    name: call.name,
    start: end === undefined || durationMs === undefined ? timeOf(callEvent) : end - durationMs,
    end,
    failed: !whyNotRun && isJsonObject(response?.response) && Boolean(response.response.error),
    remark: whyNotRun ?? (isInterim ? 'Interim result' : undefined),
    details: toolDetails(exchange),
    spans: [],
  };
}

/** The model gets an error for a call that awaits approval, was refused or expired. The timeline shows a remark instead. */
function reasonNotRun({ callEvent, responseEvent }: Exchange): string | undefined {
  if (responseEvent && marksOf(responseEvent).awaits?.kind === 'approval') return 'Needs approval';
  const how = marksOf(callEvent).resumes?.how;
  return how === 'refused' || (how === 'expired' && responseEvent !== callEvent) ? 'Not run' : undefined;
}

const Confirmation = z.object({
  originalFunctionCall: z.object({ name: z.string(), args: z.unknown().optional() }),
});

/** Recado logs the decision in a later turn. Another runtime's log has it as this call's response. */
function confirmationSpan(exchange: Exchange): Span {
  const { call, callEvent, responseEvent } = exchange;
  const original = Confirmation.safeParse(call.args).data?.originalFunctionCall;
  if (!original) return toolSpan(exchange);
  return {
    kind: 'wait',
    name: `Asked to approve ${original.name}`,
    start: timeOf(callEvent),
    end: timeOf(responseEvent ?? callEvent),
    details: toolDetails({ ...exchange, call: original }),
    spans: [],
  };
}
