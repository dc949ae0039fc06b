// Messages that arrive while a turn runs can join it. No timer waits for them, so a lone message is not delayed.
import {
  canonicalJson,
  type Event,
  marked,
  marksOf,
  type TurnInput,
  type UserMessage,
} from '@recado/contracts';
import { RetryLater } from '@recado/platform';
import { newEvent } from '../../events/build.ts';
import { inputEvents, stateFrom } from '../../events/inputs.ts';
import type { Thread } from '../state/thread.ts';
import type { Turn } from '../state/turn.ts';
import { hasPassed, screen } from './screening.ts';

const MAX_MERGED = 50;
const MAX_REDRAFTS = 2;

/** Logs the waiting messages in this turn, and returns whether there were any. If so, `draft` is to be dropped. */
export async function mergeBurst({ turn, isMain }: Thread, draft?: Event): Promise<boolean> {
  if (!isMain || turn.app.bursts !== 'merge' || turn.input.kind !== 'message') return false;
  if (draft && turn.events.filter((event) => marksOf(event).redraft).length >= MAX_REDRAFTS) return false;
  const messages = await waitingMessages(turn);
  if (messages.length === 0) return false;

  const { invocationId } = turn.origin;
  const events = messages.flatMap((message) => {
    turn.state.adopt(stateFrom(message));
    return inputEvents(message, turn.app, turn.state.values).map((event, place) =>
      marked({ ...event, invocationId }, { mergedInto: place === 0 ? turn.input.messageId : undefined }),
    );
  });
  // The draft's text is dropped, and only its cost is logged.
  const cost = draft && marked(newEvent(turn.origin, 'model', []), { ...marksOf(draft), redraft: true });
  await turn.append(...(cost ? [cost, ...events] : events));
  return true;
}

/** The queued messages, up to the first input that needs a turn of its own. */
async function waitingMessages(turn: Turn): Promise<UserMessage[]> {
  const messages: UserMessage[] = [];
  const taken = turn.merged.length;
  for await (const input of turn.task.behind(MAX_MERGED, taken)) {
    const isNext = input.seq === turn.input.seq + taken + messages.length + 1;
    if (
      !isNext ||
      input.kind !== 'message' ||
      input.ended ||
      input.consent ||
      input.appVersion !== turn.input.appVersion ||
      !hasSameClaims(input, turn.input)
    )
      break;
    const state = Object.assign(turn.state.copy().values, ...messages.map(stateFrom));
    // A message that has to wait for its transcriber does so in its own turn.
    const message = await screen(turn, input, state, {}).catch((error: unknown) =>
      error instanceof RetryLater ? turn.throwIfStopped() : Promise.reject(error),
    );
    if (!message || !hasPassed(message) || turn.cancelled) break;
    messages.push(message);
  }
  return messages;
}

/** A turn's tools and hooks act under one set of claims. */
const hasSameClaims = (a: TurnInput, b: TurnInput): boolean =>
  canonicalJson(a.claims ?? null) === canonicalJson(b.claims ?? null);
