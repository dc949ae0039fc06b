// The last hour's messages, and the stored vectors. These scan many rows, so open pages share cached results.
import type { Answer, Minute } from '@recado/contracts';
import type { Bus } from '@recado/platform';
import { MINUTE_MS } from '@recado/text';
import { cached } from './cache.ts';
import { tryAsk } from './try-ask.ts';

/** Each is missing if its service does not answer. */
export interface Totals {
  /** Each minute of the last hour, oldest first. */
  minutes?: Minute[];
  vectors?: Answer<'vectors.count'>;
}

const MINUTES_SHOWN = 60;
const FRESH_MS = 3_000;

export function totalsReader(bus: Bus): () => Promise<Totals> {
  async function readMinutes(): Promise<Totals['minutes']> {
    const since = (Math.floor(Date.now() / MINUTE_MS) - MINUTES_SHOWN + 1) * MINUTE_MS;
    const busy = await tryAsk(bus, 'messages.perMinute', { since });
    return busy && everyMinute(since, busy);
  }
  const minutes = cached(FRESH_MS, readMinutes, true);
  const vectors = cached(FRESH_MS, () => tryAsk(bus, 'vectors.count', {}));
  return async () => {
    const read = await Promise.all([minutes(), vectors()]);
    return { minutes: read[0], vectors: read[1] };
  };
}

function everyMinute(since: number, busy: Minute[]): Minute[] {
  const quiet = { messages: 0, answered: 0, pending: 0, failed: 0 };
  return Array.from({ length: MINUTES_SHOWN }, (_, index) => {
    const start = since + index * MINUTE_MS;
    return busy.find((minute) => minute.start === start) ?? { start, ...quiet };
  });
}
