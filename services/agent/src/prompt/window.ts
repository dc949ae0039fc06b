import { type Event, partsOf, responsesOf } from '@recado/contracts';
import { marksOf } from '../marks.ts';
import { estimateTokens } from './tokens.ts';

const opensTurn = (event: Event): boolean =>
  event.author === 'user' && partsOf(event).length > 0 && responsesOf(event).length === 0;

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
  for (const turn of turnsOf(events).reverse()) {
    const refused = new Set(turn.map((event) => marksOf(event).refused));
    const isCurrent = window.length === 0;
    if (refused.has('turn') && !isCurrent) continue;

    room -= turn.reduce((sum, event) => sum + estimateTokens(event), 0);
    if (room < 0 && !isCurrent) break;
    window.unshift(turn);
    if (refused.has('history')) break;
  }
  return window;
}
