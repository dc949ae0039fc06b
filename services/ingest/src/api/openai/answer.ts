// A message's reply, as text that only grows: a client of this protocol cannot be told to take words back.
import { type SessionIds, sessionKey, type Usage } from '@recado/contracts';
import { Wakeup } from '../../inputs/wakeup.ts';
import { gaplessTokens } from '../../users/view.ts';
import type { ApiContext } from '../context.ts';
import { type Delta, Drafts } from '../follow/drafts.ts';
import { awaitOutcome } from '../follow/run.ts';
import type { Accepted } from './repeats.ts';

/** Keeps proxies from closing a quiet stream. */
const HEARTBEAT_MS = 5_000;

/** A piece with no text asks for a heartbeat. */
type Piece = { text: string; usage?: Usage };
export type Answer = AsyncIterable<Piece> | Piece[];

/** Listens from this moment, so that no token is missed while the response is being opened. */
export function answerTo(
  api: ApiContext,
  ids: SessionIds,
  { message, isRepeat }: Accepted,
  { streams, signal }: { streams: boolean; signal: AbortSignal },
): Answer {
  const [wakeup, drafts, isGapless] = [new Wakeup(signal), new Drafts(), gaplessTokens()];
  let unsent = '';
  let hasEnded = false;
  const stopListening = api.bus.listen('token', sessionKey(ids), (token) => {
    if (!streams || isRepeat || token.messageId !== message.id || !isGapless(token)) return;
    unsent += deltaText(drafts.append(token.attempt, token.text));
    wakeup.notify();
  });
  const ending = awaitOutcome(api, ids, message.id, signal).finally(() => {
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
    const rest = reply?.text ? deltaText(drafts.deltaTo(reply.text)) : '';
    const choices = reply?.choices?.map(({ label }) => `\n- ${label}`).join('');
    yield { text: unsent + rest + (choices ? `\n${choices}` : ''), usage };
  })();
}

/** A draft that starts over is sent as a new paragraph. */
const deltaText = (delta: Delta | undefined): string =>
  delta?.startsOver ? `\n\n${delta.text}` : (delta?.text ?? '');
