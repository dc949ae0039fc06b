// Stubs for ingest, memory and the work runtime during playback. Nothing here reaches a server.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer, Briefing } from '@recado/contracts';
import { Bus, type Log, type Outages } from '@recado/platform';
import { localTransport } from '@recado/platform/bus/local';

/** Memory answers with what the recorded turn was told, and ingest opens waits that it does not keep. */
export function stubBus(briefing: () => Briefing | undefined, log: Log): Bus {
  const bus = new Bus(localTransport(), log);
  bus.answer('memory.recall', async ({ query }) => recallAnswer(briefing() ?? {}, query));
  bus.answer('wait.open', async () => ({ id: randomUUID() }));
  return bus;
}

/** The reverse of `passagesFor` and `profileFor`. An app whose memory is off asks with no query. */
function recallAnswer({ recalled = [], profile }: Briefing, query: string): Answer<'memory.recall'> {
  return {
    mode: 'keyword',
    memories: (query ? recalled : []).map(({ date, author, text }) => ({
      sessionId: '',
      eventId: randomUUID(),
      author,
      timestamp: date,
      text,
      score: 1,
    })),
    profile: profile?.map((line) => {
      const [since = '', ...text] = line.split(': ');
      return { id: '', source: 'user', since, text: text.join(': ') };
    }),
  };
}

/** Playback is interactive, so an unavailable model is retried for seconds, and not for the app's `patienceSeconds`. */
const PAUSES_MS = [500, 2_000];
const LONGEST_ASKED_PAUSE_MS = 60_000;

export const quickRetries = (signal: AbortSignal): Pick<Outages, 'call'> => ({
  async call(dependency, _caller, call) {
    for (const pauseMs of PAUSES_MS) {
      try {
        return await call();
      } catch (error) {
        const diagnosis = dependency.diagnose(error);
        if (typeof diagnosis !== 'object' || (diagnosis.retryAfterMs ?? 0) > LONGEST_ASKED_PAUSE_MS)
          throw error;
        await sleep(diagnosis.retryAfterMs ?? pauseMs, undefined, { signal });
      }
    }
    return call();
  },
});
