// The part of a log that a model sees. It is cut rarely and by a lot, because each cut invalidates the provider's cache.
import {
  Content,
  callsOf,
  type Event,
  isFromSubAgent,
  isJsonObject,
  marksOf,
  partsOf,
  textOf,
} from '@recado/contracts';
import { briefingEvent, briefingNotes, lastProfileIn } from './briefing.ts';
import { estimateTokens } from './tokens.ts';

export const isUserMessage = (event: Event): boolean =>
  event.author === 'user' &&
  partsOf(event).length > 0 &&
  !partsOf(event).some((part) => part.functionResponse);

/** A merged message does not open a turn, and neither does the note on a cancelled turn, a hand-off's end or a delivery. */
export function opensTurn(event: Event): boolean {
  const { mergedInto, status, handoffEnded, delivery } = marksOf(event);
  return isUserMessage(event) && !mergedInto && !status && !handoffEnded && !delivery;
}

export const sumTokens = (events: Event[]): number =>
  events.reduce((sum, event) => sum + estimateTokens(event), 0);

/** The events that a thread's model may see. A sub-agent sees only its branch, with its request as the user's message. */
export function windowFor(branch: Event['branch'], log: Event[], turn: Event[]): Event[] {
  if (!branch) return log.filter((event) => !isFromSubAgent(event));
  return turn
    .filter((event) => event.branch === branch)
    .map((event, index) => (index === 0 ? { ...event, author: 'user' } : event));
}

/** Splits a log at each message of the user. What comes before the first message belongs to no whole turn. */
export function splitTurns(events: Event[]): Event[][] {
  const turns: Event[][] = [];
  for (const event of events) {
    if (opensTurn(event)) turns.push([]);
    turns.at(-1)?.push(event);
  }
  return turns;
}

/**
 * The turns since the last cut, with the summary of those before it. If the current turn outgrows the budget, the
 * oldest turns are dropped one by one. The profile and the current turn always stay.
 */
export function selectWindow(log: Event[], budget: number): Event[][] {
  const { events, summary } = sinceCut(log);
  const [[first, ...others] = [], ...later] = turnsThatFit(splitTurns(events), budget);
  if (!first) return [];
  const profile = [others, ...later].some(lastProfileIn) ? undefined : lastProfileIn(events);
  return [[first, briefingEvent({ summary, profile }), ...others], ...later];
}

/** The id of the event at which the window should now start, if it has outgrown its budget. */
export function nextCut(log: Event[], budget: number): string | undefined {
  const { events } = sinceCut(log);
  if (sumTokens(events) <= budget) return undefined;
  const turns = splitTurns(events);
  return turns.at(-keptAtCut(turns, budget))?.[0]?.id;
}

/** How many of the last turns a cut keeps: as many as fit half the budget, or the last two if they fit all of it. */
export function keptAtCut(turns: Event[][], budget: number): number {
  let kept = 0;
  let tokens = 0;
  for (const turn of turns.toReversed()) {
    tokens += sumTokens(turn);
    if (kept > 0 && tokens > (kept === 1 ? budget : budget / 2)) break;
    kept++;
  }
  return kept;
}

/** A summary also cuts the window. One logged during a turn applies from the next turn, so that no prompt changes midway. */
function sinceCut(log: Event[]): { events: Event[]; summary?: string } {
  const current = log.findLastIndex(opensTurn);
  const places = new Map<unknown, number>();
  let [start, summary]: [number, string?] = [0];
  for (const [place, event] of log.entries()) {
    const marks = marksOf(event);
    const summaryBefore = place < current ? marks.summaryBefore : undefined;
    if (summaryBefore) summary = compactionText(event);
    start = Math.max(start, places.get(summaryBefore ?? marks.briefing?.windowFrom ?? null) ?? 0);
    if (opensTurn(event)) places.set(event.id, place);
  }
  return { events: log.slice(start), summary };
}

function compactionText({ actions }: Event): string | undefined {
  const content =
    isJsonObject(actions?.compaction) && Content.safeParse(actions.compaction.compactedContent).data;
  return (content && textOf(content.parts ?? [])) || undefined;
}

function turnsThatFit(turns: Event[][], budget: number): Event[][] {
  const window: Event[][] = [];
  let tokensLeft = budget;
  for (const logged of turns.toReversed()) {
    const isCurrent = window.length === 0;
    const turn = isCurrent ? logged : withoutRefused(logged);
    if (turn.length === 0) continue;

    // The current turn's briefing is not counted, because the cut was decided without it.
    tokensLeft -= sumTokens(
      isCurrent
        ? turn.flatMap((event) => (event.content ? { ...event, customMetadata: undefined } : []))
        : turn,
    );
    if (tokensLeft < 0 && !isCurrent) break;
    window.unshift(turn);
    if (logged.some((event) => marksOf(event).refused === 'history')) break;
  }
  return window;
}

/** Puts each briefing before the words that it was made for. */
export function withBriefingNotes(turn: Event[]): Event[] {
  const events = [...turn];
  for (const [place, event] of turn.entries()) {
    const notes = briefingNotes(marksOf(event).briefing);
    const at =
      notes.length > 0 ? turn.findLastIndex((other, before) => before < place && isUserMessage(other)) : -1;
    const logged = turn[at];
    const message = events[at];
    if (!logged || !message) continue;
    const parts = partsOf(message).toSpliced(-partsOf(logged).length, 0, ...notes);
    events[at] = { ...message, content: { ...message.content, parts } };
  }
  return events;
}

/**
 * Removes from a refused turn what the provider may have objected to. If the turn made calls, that is the last results,
 * and the model still learns that the tools ran. If it made none, it is the message, so the whole turn goes.
 */
export function withoutRefused(turn: Event[]): Event[] {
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
