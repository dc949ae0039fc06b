// The part of a log that a model is shown. It is cut rarely and in large steps, since each cut costs the provider's cache.
import {
  Content,
  callsOf,
  type Event,
  isFromSubAgent,
  isJsonObject,
  marksOf,
  partsOf,
  responsesOf,
  textOf,
} from '@recado/contracts';
import { briefingEvent, lastProfileIn, notesOf } from './briefing.ts';
import { estimateTokens } from './tokens.ts';

export const isToldToModel = (event: Event): boolean =>
  event.author === 'user' && partsOf(event).length > 0 && responsesOf(event).length === 0;

/** A merged message is inside a turn, and so is the note that ends a cancelled one. */
export const opensTurn = (event: Event): boolean =>
  isToldToModel(event) && !marksOf(event).mergedInto && !marksOf(event).status;

export const tokensOf = (events: Event[]): number =>
  events.reduce((sum, event) => sum + estimateTokens(event), 0);

/** All that a thread's model may be shown. To a sub-agent, whoever sent the request is the user. */
export function windowFor(branch: Event['branch'], log: Event[], turn: Event[]): Event[] {
  if (!branch) return log.filter((event) => !isFromSubAgent(event));
  return turn
    .filter((event) => event.branch === branch)
    .map((event, index) => (index === 0 ? { ...event, author: 'user' } : event));
}

/** Splits a log at each message of the user. What comes before the first message belongs to no whole turn. */
export function turnsOf(events: Event[]): Event[][] {
  const turns: Event[][] = [];
  for (const event of events) {
    if (opensTurn(event)) turns.push([]);
    turns.at(-1)?.push(event);
  }
  return turns;
}

/**
 * The turns since the last cut, with the summary of those before it. Should a turn outgrow the budget on its way, the
 * oldest leave one by one, though never the profile or the turn itself.
 */
export function windowOf(log: Event[], budget: number): Event[][] {
  const { events, summary } = sinceCut(log);
  const [[opening, ...steps] = [], ...later] = turnsThatFit(turnsOf(events), budget);
  if (!opening) return [];
  const profile = lastProfileIn([...steps, ...later.flat()]) ? undefined : lastProfileIn(events);
  return [[opening, briefingEvent({ summary, profile }), ...steps], ...later];
}

/** Where a window that has outgrown its budget starts from now on. */
export function cutOf(log: Event[], budget: number): string | undefined {
  const { events } = sinceCut(log);
  if (tokensOf(events) <= budget) return undefined;
  const turns = turnsOf(events);
  return turns.at(-keptAtCut(turns, budget))?.[0]?.id;
}

/** How many of the last turns a cut leaves: half a budget of them, or the last two if those fit a whole one. */
export function keptAtCut(turns: Event[][], budget: number): number {
  let [kept, tokens] = [0, 0];
  for (const turn of turns.toReversed()) {
    tokens += tokensOf(turn);
    if (kept > 0 && tokens > (kept === 1 ? budget : budget / 2)) break;
    kept++;
  }
  return kept;
}

/** A summary is a cut too. One that is logged while a turn runs counts from the next, so that no prompt changes midway. */
function sinceCut(log: Event[]): { events: Event[]; summary?: string } {
  const current = log.findLastIndex(opensTurn);
  const places = new Map<unknown, number>();
  let [start, summary]: [number, string?] = [0];
  for (const [place, event] of log.entries()) {
    const summaryBefore = place < current ? marksOf(event).summaryBefore : undefined;
    if (summaryBefore) summary = summaryOf(event);
    start = Math.max(start, places.get(summaryBefore ?? marksOf(event).briefing?.windowFrom ?? null) ?? 0);
    if (opensTurn(event)) places.set(event.id, place);
  }
  return { events: log.slice(start), summary };
}

function summaryOf({ actions }: Event): string | undefined {
  const content =
    isJsonObject(actions?.compaction) && Content.safeParse(actions.compaction.compactedContent).data;
  return (content && textOf(content.parts ?? [])) || undefined;
}

function turnsThatFit(turns: Event[][], budget: number): Event[][] {
  const window: Event[][] = [];
  let room = budget;
  for (const logged of turns.toReversed()) {
    const isCurrent = window.length === 0;
    const turn = isCurrent ? logged : acceptedOf(logged);
    if (turn.length === 0) continue;

    // The current turn's briefing comes on top, since the cut was decided without it.
    room -= tokensOf(isCurrent ? turn.map((event) => ({ ...event, customMetadata: undefined })) : turn);
    if (room < 0 && !isCurrent) break;
    window.unshift(turn);
    if (logged.some((event) => marksOf(event).refused === 'history')) break;
  }
  return window;
}

/** Puts each briefing before the words that it was made for. */
export function briefed(turn: Event[]): Event[] {
  const events = [...turn];
  for (const [place, event] of turn.entries()) {
    const notes = notesOf(marksOf(event).briefing);
    const at =
      notes.length > 0 ? turn.findLastIndex((told, before) => before < place && isToldToModel(told)) : -1;
    const [logged, message] = [turn[at], events[at]];
    if (!logged || !message) continue;
    const parts = partsOf(message).toSpliced(-partsOf(logged).length, 0, ...notes);
    events[at] = { ...message, content: { ...message.content, parts } };
  }
  return events;
}

/**
 * Of a turn that the provider refused, it had accepted all up to the last calls. So only their results are withheld,
 * and the model still knows that the tools ran. With no calls, it was the message that it refused.
 */
export function acceptedOf(turn: Event[]): Event[] {
  if (!turn.some((event) => marksOf(event).refused === 'turn')) return turn;
  const lastCalls = turn.findLastIndex((event) => callsOf(event).length > 0);
  return lastCalls < 0 ? [] : turn.map((event, at) => (at > lastCalls ? withResultsWithheld(event) : event));
}

function withResultsWithheld(event: Event): Event {
  const parts = partsOf(event).map((part) => {
    if (!part.functionResponse) return part;
    const { id, name, response } = part.functionResponse;
    const how = isJsonObject(response) && response.error ? 'gave an error' : 'succeeded';
    return {
      functionResponse: {
        id,
        name,
        response: { note: `This call ran, and ${how}. Its result cannot be shown.` },
      },
    };
  });
  return { ...event, content: { ...event.content, parts } };
}
