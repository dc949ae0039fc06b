// A message's reply, as text that only grows: a client of this protocol cannot be told to take words back.
import { sessionKey, type Usage } from '@recado/contracts';
import { Wakeup } from '../../inputs/wakeup.ts';
import { gaplessTokens } from '../../users/view.ts';
import type { ApiContext } from '../context.ts';
import { type Delta, Drafts } from '../follow/drafts.ts';
import { awaitOutcome } from '../follow/run.ts';
import type { Accepted } from './accept.ts';

/** Keeps proxies from closing a quiet stream. */
const HEARTBEAT_MS = 5_000;

/** A piece with no text asks for a heartbeat. */
type Piece = { text: string; usage?: Usage };
export type Answer = AsyncIterable<Piece> | Piece[];

/** Listens from this moment, so that no token is missed while the response is being opened. */
export function answerTo(
  api: ApiContext,
  { ids, messageId, isRepeat, shown }: Accepted,
  { streams, signal }: { streams: boolean; signal: AbortSignal },
): Answer {
  const wakeup = new Wakeup(signal);
  const drafts = new Drafts();
  const isGapless = gaplessTokens();
  let unsent = '';
  let hasEnded = false;
  const stopListening = api.bus.listen('token', sessionKey(ids), (token) => {
    if (!streams || isRepeat || token.messageId !== messageId || !isGapless(token)) return;
    unsent += deltaText(drafts.append(token.attempt, token.text));
    wakeup.notify();
  });
  const ending = awaitOutcome(api, ids, messageId, signal).finally(() => {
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
    const text = unsent + rest + (choices ? `\n${choices}` : '');
    yield shown === undefined ? { text, usage } : { text: restOf(text, shown) };
  })();
}

/** What a client that stopped reading lacks of an answer. What it shows may begin with other words, such as those beside a call. */
export function restOf(answer: string, shown: string): string {
  const seen = shown.trim();
  if (seen.includes(answer.trim())) return '';
  const paragraphStarts = [0, ...[...seen.matchAll(/\n\n/g)].map(({ index }) => index + 2)];
  const start = paragraphStarts.find((start) => answer.startsWith(seen.slice(start)));
  if (start === undefined) return `\n\n${answer}`;
  const rest = answer.slice(seen.length - start);
  return /\s$/.test(shown) ? rest.trimStart() : rest;
}

/** A draft that starts over is sent as a new paragraph. */
const deltaText = (delta: Delta | undefined): string =>
  delta?.startsOver ? `\n\n${delta.text}` : (delta?.text ?? '');
