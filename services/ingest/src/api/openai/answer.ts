// A message's reply, as text that only grows: a client of this protocol cannot be told to take words back.
import { type Notice, type SessionIds, sessionKey, type Usage } from '@recado/contracts';
import { Doorbell } from '../../inputs/doorbell.ts';
import type { Door } from '../door.ts';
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
  const [doorbell, drafts] = [new Doorbell(signal), new Drafts()];
  let unsent = '';
  let hasEnded = false;
  const stopListening = door.bus.listen('token', sessionKey(ids), (token) => {
    if (!streams || isRepeat || token.messageId !== message.id) return;
    unsent += drafts.hear(token);
    doorbell.ring();
  });
  const ending = outcomeOf(door, ids, message.id, signal).finally(() => {
    stopListening();
    hasEnded = true;
    doorbell.ring();
  });
  ending.catch(() => {});

  return (async function* () {
    while (!hasEnded && !signal.aborted) {
      await doorbell.wait(HEARTBEAT_MS);
      const text = unsent;
      unsent = '';
      yield { text };
    }
    const { reply, usage } = await ending;
    const choices = reply?.choices?.map(({ label }) => `\n- ${label}`).join('');
    yield { text: unsent + drafts.end(reply?.text ?? '') + (choices ? `\n${choices}` : ''), usage };
  })();
}

/** A turn's model may write several times: beside its calls, after a failure, or again for a burst. */
class Drafts {
  #attempt = '';
  #draft = '';
  /** The last paragraph that the client has. */
  #sent = '';

  /** Gives what the client is to be sent for a token. */
  hear({ attempt, text }: Pick<Notice<'token'>, 'attempt' | 'text'>): string {
    this.#draft = attempt === this.#attempt ? this.#draft + text : text;
    this.#attempt = attempt;
    // A draft that starts again in the same words goes on where the last one stopped.
    return this.#sent.startsWith(this.#draft) ? '' : this.end(this.#draft);
  }

  /** Gives what makes the client's text end in these words. */
  end(words: string): string {
    if (words === '') return '';
    const rest = words.startsWith(this.#sent) ? words.slice(this.#sent.length) : `\n\n${words}`;
    this.#sent = words;
    return rest;
  }
}
