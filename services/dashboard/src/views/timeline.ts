// From a session's events to turns, each with the steps that it took and when.
import {
  type Event,
  type Exchange,
  exchangesOf,
  isJsonObject,
  partsOf,
  responsesOf,
  textOf,
  type Usage,
} from '@recado/contracts';
import { attachmentsOf, type Detail, excerpt, modelDetails, toolDetails } from './details.ts';
import { type Marks, marksOf } from './marks.ts';

export interface Step {
  kind: 'wait' | 'retry' | 'model' | 'tool';
  name: string;
  /** In milliseconds, as all times here. A call that has no result yet has no end. */
  start: number;
  end?: number;
  failed?: boolean;
  usage?: Usage;
  details: Detail[];
  /** Those of the sub-agent that this call started. */
  steps: Step[];
}

export interface Turn {
  id: string;
  messageId?: string;
  /** The failed message that this turn goes on with. */
  retryOf?: string;
  /** What the user was told while the turn waited. */
  delayReply?: string;
  start: number;
  end: number;
  /** Missing if the turn's first events are on an earlier page. */
  message?: { text: string; attachments: string[] };
  reply?: string;
  /** Missing until the turn ends, and for ever if another runtime ran it. */
  status?: string;
  error?: string;
  usage?: Usage;
  steps: Step[];
}

const timeOf = (event: Event): number => Math.round(event.timestamp * 1000);

export const startsTurn = (event: Event): boolean =>
  event.author === 'user' && responsesOf(event).length === 0 && !marksOf(event).summaryBefore;

export function timelineOf(events: Event[]): Turn[] {
  const starts = events.flatMap((event, index) => (index === 0 || startsTurn(event) ? index : []));
  return starts.map((start, index) => turnOf(events.slice(start, starts[index + 1]) as [Event, ...Event[]]));
}

function turnOf(events: [Event, ...Event[]]): Turn {
  const [first] = events;
  const last =
    events.findLast((event) => !marksOf(event).parentCall && !marksOf(event).summaryBefore) ?? first;
  const { status, error, usage } = marksOf(last);
  const said = (event: Event): string => excerpt(textOf(partsOf(event)));
  return {
    id: first.id,
    messageId: marksOf(first).messageId,
    retryOf: marksOf(first).retryOf,
    delayReply: events.map((event) => marksOf(event).delayReply).find(Boolean),
    start: timeOf(first),
    end: Math.max(...events.map(timeOf)),
    message: startsTurn(first) ? { text: said(first), attachments: attachmentsOf(first) } : undefined,
    reply: (last.author !== 'user' && said(last)) || undefined,
    status,
    error,
    usage,
    steps: stepsOf(events),
  };
}

function stepsOf(events: [Event, ...Event[]]): Step[] {
  const exchanges = exchangesOf(events);
  const main: Step[] = [];
  const byCall = new Map<string | null | undefined, Step>();
  let [before, attempt] = [timeOf(events[0]), 1];

  for (const event of events) {
    const marks = marksOf(event);
    const steps = (marks.parentCall && byCall.get(marks.parentCall)?.steps) || main;
    const start = marks.durationMs === undefined ? before : timeOf(event) - marks.durationMs;
    const pause = { start: before, end: Math.max(before, start), details: [], steps: [] };

    if (marks.attempt !== undefined && marks.attempt > attempt) {
      attempt = marks.attempt;
      const end = marks.durationMs === undefined ? timeOf(event) : pause.end;
      steps.push({ ...pause, end, kind: 'retry', name: `Until attempt ${attempt}` });
    } else if (event === events[1] && marks.durationMs !== undefined && startsTurn(events[0])) {
      steps.push({ ...pause, kind: 'wait', name: 'Waiting for a worker' });
    }

    const failures = marks.failedCalls?.map(failedStep) ?? [];
    steps.push(...failures);
    // An event that has only failed calls behind it is no call itself.
    if (isModelCall(event) && (failures.length === 0 || marks.model || marks.spent))
      steps.push(modelStep(event, failures.at(-1)?.end ?? start));
    for (const exchange of exchanges.filter(({ callEvent }) => callEvent === event)) {
      const step = toolStep(exchange);
      byCall.set(exchange.call.id, step);
      steps.push(step);
    }
    before = timeOf(event);
  }
  return main;
}

/** Recado ends some turns in words that no model wrote. Those have a status, and no duration. */
function isModelCall(event: Event): boolean {
  const { status, durationMs } = marksOf(event);
  if (responsesOf(event).length > 0) return false;
  return durationMs !== undefined || (event.content?.role === 'model' && status === undefined);
}

function modelStep(event: Event, start: number): Step {
  const { model, spent, error } = marksOf(event);
  return {
    kind: 'model',
    name: model ?? event.author,
    start,
    end: timeOf(event),
    failed: error !== undefined,
    usage: spent,
    details: modelDetails(event),
    steps: [],
  };
}

function failedStep({
  model,
  httpStatus,
  error,
  startedAt,
  durationMs,
}: NonNullable<Marks['failedCalls']>[number]): Step {
  const name = httpStatus ? `${model}: ${httpStatus}` : model;
  const details = [{ label: 'Error', text: excerpt(error) }];
  return {
    kind: 'model',
    name,
    start: startedAt,
    end: startedAt + durationMs,
    failed: true,
    details,
    steps: [],
  };
}

function toolStep(exchange: Exchange): Step {
  const { call, callEvent, response, responseEvent } = exchange;
  const end = responseEvent && timeOf(responseEvent);
  const durationMs = responseEvent && marksOf(responseEvent).durationMs;
  return {
    kind: 'tool',
    name: call.name,
    start: end === undefined || durationMs === undefined ? timeOf(callEvent) : end - durationMs,
    end,
    failed: isJsonObject(response?.response) && Boolean(response.response.error),
    details: toolDetails(exchange),
    steps: [],
  };
}
