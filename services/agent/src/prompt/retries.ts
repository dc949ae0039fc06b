// A retry continues the turn that failed. Its events have that turn's invocation id, wherever they are in the log.
import { type Event, marksOf } from '@recado/contracts';
import { opensTurn } from './window.ts';

export const opensRetry = (event: Event): boolean => marksOf(event).retryOf !== undefined;

/** Moves each failed turn, less its fallback reply, to just before its retry. Drops an old retry whose turn is missing. */
export function withRetriesJoined(events: Event[]): Event[] {
  const turns: Event[][] = [[]];
  for (const event of events) {
    if (opensRetry(event)) {
      const at = turns.findLastIndex(
        ([first]) => first && opensTurn(first) && first.invocationId === event.invocationId,
      );
      const [failed = []] = at < 0 ? [] : turns.splice(at, 1);
      turns.push(failed.filter(({ turnComplete }) => !turnComplete));
    } else if (opensTurn(event)) {
      turns.push([]);
    }
    turns.at(-1)?.push(event);
  }
  return turns.filter((turn) => turn === turns.at(-1) || !turn.slice(0, 1).some(opensRetry)).flat();
}
