import { callsOf, type Event, isJsonObject, partsOf, responsesOf } from '@recado/contracts';
import { marksOf } from '../marks.ts';
import { estimateTokens } from './tokens.ts';

export const isToldToModel = (event: Event): boolean =>
  event.author === 'user' && partsOf(event).length > 0 && responsesOf(event).length === 0;

/** A merged message is inside a turn, and so is the note that ends a cancelled one. */
export const opensTurn = (event: Event): boolean =>
  isToldToModel(event) && !marksOf(event).mergedInto && !marksOf(event).status;

/** Splits a log at each message of the user. What comes before the first message belongs to no whole turn. */
function turnsOf(events: Event[]): Event[][] {
  const turns: Event[][] = [];
  for (const event of events) {
    if (opensTurn(event)) turns.push([]);
    turns.at(-1)?.push(event);
  }
  return turns;
}

/** The last turn, whatever its size, and as many whole turns before it as fit the budget. */
export function windowOf(events: Event[], budget: number): Event[][] {
  const window: Event[][] = [];
  let room = budget;
  for (const logged of turnsOf(events).reverse()) {
    const refused = new Set(logged.map((event) => marksOf(event).refused));
    const isCurrent = window.length === 0;
    const turn = refused.has('turn') && !isCurrent ? whatWasAccepted(logged) : logged;
    if (turn.length === 0) continue;

    room -= turn.reduce((sum, event) => sum + estimateTokens(event), 0);
    if (room < 0 && !isCurrent) break;
    window.unshift(turn);
    if (refused.has('history')) break;
  }
  return window;
}

/**
 * Of a turn that the provider refused. It had accepted all up to the last calls, so only their results are withheld,
 * and the model still knows that the tools ran. With no calls, it was the message that it refused.
 */
function whatWasAccepted(turn: Event[]): Event[] {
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
