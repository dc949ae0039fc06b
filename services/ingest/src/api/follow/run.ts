import { type Event, Refusal, type SessionIds, sessionKey } from '@recado/contracts';
import type { Reserve } from '@recado/platform/http/responses';
import { readLog } from '@recado/platform/http/session-log';
import { type Message, readMessage } from '../../inputs/messages.ts';
import { withOutcome } from '../../inputs/wait.ts';
import { Wakeup } from '../../inputs/wakeup.ts';
import { withGeneration } from '../../users/generations.ts';
import type { ApiContext } from '../context.ts';
import { RunView } from './run-view.ts';

/** Notices can be lost, and a run can end without an event, which `LogPoller` would miss. So a run polls this often. */
const RECHECK_MS = 5_000;

interface Run {
  ids: SessionIds;
  messageId: string;
  /** How many events the session had before the message. */
  after: number;
  streaming: boolean;
  reserve: Reserve;
}

/** A run's events as they come. `undefined` asks for a heartbeat: nothing has happened for a while, or a large page has ended. */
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

      try {
        for await (const events of readLog(api.bus, await withGeneration(api, ids), run.reserve, { after })) {
          after += events.length;
          yield* events.length > 0 ? events.flatMap((event) => view.addEvent(event)) : [undefined];
          if (view.hasEnded) return;
        }
      } catch (error) {
        if (isEarly(error, ended)) continue;
        throw error;
      }
      // During a hand-off, a decision is put aside until the hand-back, and has no events yet.
      if (ended === 'handed_off') return;
      if (ended) throw new Refusal('not-found', 'The session was deleted during the run.');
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

/** Whether waiting may cure the error: the agent is restarting, or has not yet created the session. */
function isEarly(error: unknown, ended: string | undefined): boolean {
  const code = error instanceof Refusal && error.code;
  return code === 'unavailable' || (code === 'not-found' && !ended);
}
