import { type Event, Refusal, type SessionIds, sessionKey } from '@recado/contracts';
import { type Message, readMessage } from '../../inputs/messages.ts';
import { withOutcome } from '../../inputs/wait.ts';
import { Wakeup } from '../../inputs/wakeup.ts';
import type { ApiContext } from '../context.ts';
import { readPage } from './log.ts';
import { RunView } from './run-view.ts';

/** Notices can be lost, and a run can end without an event, which `LogPoller` would miss. So a run polls this often. */
const RECHECK_MS = 5_000;

interface Run {
  ids: SessionIds;
  messageId: string;
  /** How many events the session had before the message. */
  after: number;
  streaming: boolean;
}

/** A run's events as they come. `undefined` means that nothing has happened for a while: send a heartbeat. */
export type StartedRun = AsyncGenerator<Event | undefined>;

export async function* followRun(api: ApiContext, run: Run, signal: AbortSignal): StartedRun {
  const { ids, messageId } = run;
  const view = new RunView(ids.app, messageId);
  const wakeup = new Wakeup(signal);
  let { after } = run;
  let readAt = 0;
  let ended: string | undefined;

  const stops = [
    api.bus.listen('appended', sessionKey(ids), () => {
      readAt = 0;
      wakeup.notify();
    }),
    api.bus.listen('token', sessionKey(ids), (token) => {
      if (!run.streaming) return;
      view.addToken(token);
      wakeup.notify();
    }),
  ];

  try {
    while (!signal.aborted) {
      if (Date.now() < readAt) {
        yield* view.partials();
        await wakeup.wait(readAt - Date.now());
        continue;
      }
      const wasQuiet = readAt > 0;
      readAt = Date.now() + RECHECK_MS;
      if (wasQuiet) {
        yield undefined;
        const { final, status } = await readMessage(api.db, ids, messageId);
        ended = final ? status : undefined;
      }

      const page = await readPage(api, ids, after).catch((error) => unlessEarly(error, ended));
      if (!page) continue;
      for (const event of page.session.events) yield* view.addEvent(event);
      if (view.hasEnded) return;
      after += page.session.events.length;
      if (after < page.lastSeq) readAt = 0;
      // During a hand-off, a decision is put aside until the hand-back, and has no events yet.
      else if (ended === 'handed_off') return;
      else if (ended) throw new Refusal('not-found', 'The session was deleted during the run.');
    }
    throw new Refusal(
      'unavailable',
      'Recado is stopping. The message is kept: read the session for its answer.',
    );
  } finally {
    for (const stop of stops) stop();
  }
}

/** Waits for the outcome. For a message that was merged into another's turn, returns that other message. */
export async function awaitOutcome(
  api: ApiContext,
  ids: SessionIds,
  id: string,
  signal: AbortSignal,
): Promise<Message> {
  const wait = { ids, id, seconds: Number.POSITIVE_INFINITY, signal };
  const message = await withOutcome(api, wait, () => readMessage(api.db, ids, id));
  if (!message.final)
    throw new Refusal(
      'unavailable',
      'Recado is stopping. The message is kept: send the request again for its answer.',
    );
  return message.mergedInto ? awaitOutcome(api, ids, message.mergedInto, signal) : message;
}

/** Swallows errors that waiting may cure: the agent is restarting, or has not yet created the session. */
function unlessEarly(error: unknown, ended: string | undefined): undefined {
  const code = error instanceof Refusal && error.code;
  if (code !== 'unavailable' && (code !== 'not-found' || ended)) throw error;
}
