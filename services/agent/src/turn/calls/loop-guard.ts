// A loop is the same calls giving the same results. Polling whose result changes is not one.
import {
  canonicalJson,
  type Event,
  type Exchange,
  exchangesOf,
  type FunctionCall,
  type JsonObject,
  keyOf,
  marksOf,
} from '@recado/contracts';
import { asObject } from '../../tools/arguments.ts';

/** One call may give the same result this many times in a row. A cycle of several calls may go round twice. */
const MAX_REPEATS = 3;

export const identityOf = ({ name, args }: FunctionCall): string =>
  keyOf(name, canonicalJson(asObject(args) ?? args ?? {}));

const fingerprintOf = ({ call, response }: Exchange): string =>
  keyOf(identityOf(call), canonicalJson(response?.response));

export function isLooping(exchanges: Exchange[]): boolean {
  const prints = exchanges.map(fingerprintOf);
  for (let period = 1; period * 2 <= prints.length; period++) {
    const needed = period === 1 ? MAX_REPEATS - 1 : period;
    let repeated = 0;
    for (let at = period; at < prints.length; at++) {
      repeated = prints[at] === prints[at - period] ? repeated + 1 : 0;
      if (repeated === needed) return true;
    }
  }
  return false;
}

/** For copies of one call within a step, which are all asked for before any result is known. */
export function wouldRepeat(call: FunctionCall, exchanges: Exchange[]): boolean {
  const identity = identityOf(call);
  const answered = exchanges.filter(({ response }) => response);
  const lastOther = answered.findLastIndex((exchange) => identityOf(exchange.call) !== identity);
  return isLooping(answered.slice(lastOther + 1));
}

/**
 * The response that the same call got before the turn was retried, or joined by another message: the model starts afresh
 * there, and the tools must not. An idempotent tool is spared only a redraft's first repeat of a success.
 */
export function earlierResponse(
  call: FunctionCall,
  idempotent: boolean,
  events: Event[],
): JsonObject | undefined {
  const restart = events.findLastIndex((event) => marksOf(event).retryOf ?? marksOf(event).mergedInto);
  const lastIn = (part: Event[]): JsonObject | undefined =>
    exchangesOf(part).findLast(
      (exchange) => exchange.response && identityOf(exchange.call) === identityOf(call),
    )?.response?.response as JsonObject | undefined;
  const before = restart > 0 ? lastIn(events.slice(0, restart)) : undefined;
  if (!before || !idempotent) return before;
  const isRedraft = marksOf(events[restart] as Event).mergedInto && !lastIn(events.slice(restart));
  return isRedraft && !before.error ? before : undefined;
}
