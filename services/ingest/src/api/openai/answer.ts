// A message's reply, as text that only grows: a client of this protocol cannot be told to take words back.
import { type SessionIds, sessionKey, type Usage } from '@recado/contracts';
import { Wakeup } from '../../inputs/wakeup.ts';
import { untornTokens } from '../../users/view.ts';
import type { Door } from '../door.ts';
import { Drafts, type Growth } from '../follow/drafts.ts';
import { outcomeOf } from '../follow/run.ts';
import type { Accepted } from './repeats.ts';

/** Keeps proxies from closing a quiet stream. */
const HEARTBEAT_MS = 5_000;

/** One with no text marks a quiet spell. */
type Piece = { text: string; usage?: Usage };
export type Answer = AsyncIterable<Piece> | Piece[];

/** Listens from this moment, so that no token is missed while the response is being opened. */
export function answerTo(
  door: Door,
  ids: SessionIds,
  { message, isRepeat }: Accepted,
  { streams, signal }: { streams: boolean; signal: AbortSignal },
): Answer {
  const [wakeup, drafts, isUntorn] = [new Wakeup(signal), new Drafts(), untornTokens()];
  let unsent = '';
  let hasEnded = false;
  const stopListening = door.bus.listen('token', sessionKey(ids), (token) => {
    if (!streams || isRepeat || token.messageId !== message.id || !isUntorn(token)) return;
    unsent += textOf(drafts.hear(token.attempt, token.text));
    wakeup.notify();
  });
  const ending = outcomeOf(door, ids, message.id, signal).finally(() => {
    stopListening();
    hasEnded = true;
    wakeup.notify();
  });
  ending.catch(() => {});

  return (async function* () {
    while (!hasEnded && !signal.aborted) {
      await wakeup.wait(HEARTBEAT_MS);
      const text = unsent;
      unsent = '';
      yield { text };
    }
    const { reply, usage } = await ending;
    const rest = reply?.text ? textOf(drafts.growTo(reply.text)) : '';
    const choices = reply?.choices?.map(({ label }) => `\n- ${label}`).join('');
    yield { text: unsent + rest + (choices ? `\n${choices}` : ''), usage };
  })();
}

/** Words that start over are a new paragraph. */
const textOf = (growth: Growth | undefined): string =>
  growth?.startsOver ? `\n\n${growth.text}` : (growth?.text ?? '');
