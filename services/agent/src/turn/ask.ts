// One step with the model: from the log to the calls that it asks for, or to the end of the thread.
import { randomUUID } from 'node:crypto';
import { callsOf, type Event, type Part, textOf, type Usage } from '@recado/contracts';
import { ModelError, type ModelReply } from '@recado/models';
import { RetryLater } from '@recado/platform';
import { isBlank } from '@recado/text';
import { type Marks, marked, sumOf } from '../marks.ts';
import { newEvent } from './events.ts';
import { generate } from './generate.ts';
import type { Ending } from './next-step.ts';
import type { Thread } from './thread.ts';

/** How often the model is asked when it says nothing usable. */
const TRIES = 3;
/** More calls than this in one reply are a model that has gone wrong. */
const MAX_CALLS_PER_STEP = 128;
/** A sub-agent whose model is down gives up at this attempt, while the turn still has some left to answer in. */
const SUB_AGENT_ATTEMPTS = 3;
const DEFAULT_RATE_LIMIT_WAIT_MS = 5_000;
/** Nobody is still waiting for a reply that a rate limit holds back for longer than this. */
const MAX_RATE_LIMIT_WAIT_MS = 15 * 60_000;

/** Throws if the model may do better later; the turn is then taken up again from its log. */
export async function askModel(thread: Thread, wrapUp?: string): Promise<{ calls: Event } | Ending> {
  const { turn, voice } = thread;
  const startedAt = Date.now();
  const setbacks = new Set<ModelReply['verdict']>();
  let spent: Usage | undefined;
  const cost = (): Marks => ({ spent, durationMs: Date.now() - startedAt });
  const giveUp = (status: Ending['status'], error: string, refused?: 'turn'): Ending => ({
    status,
    error,
    text: turn.app.fallbackReply,
    marks: { ...cost(), refused },
  });

  try {
    for (let tries = wrapUp ? 1 : TRIES; tries > 0; tries--) {
      const reply = await generate(thread, { toolsOff: wrapUp !== undefined, setbacks });
      spent = sumOf([spent, reply.usage]);
      if (reply.verdict === 'blocked') return giveUp('answered', 'prompt_blocked', 'turn');
      if (reply.verdict === 'filtered') return giveUp('answered', 'reply_filtered');

      const parts = usableParts(reply, wrapUp !== undefined);
      const marks = { ...cost(), model: reply.model, refused: reply.refused };
      const event = marked({ ...reply.details, ...newEvent(voice, 'model', parts) }, marks);
      if (callsOf(event).length > 0) return { calls: event };
      if (!isBlank(textOf(parts))) return { status: 'answered', answer: event };
      setbacks.add(reply.verdict);
    }
    return giveUp('answered', wrapUp ?? (setbacks.has('truncated') ? 'max_tokens' : 'empty_reply'));
  } catch (err) {
    turn.throwIfStopped();
    if (turn.cancelled) return { status: 'cancelled', marks: cost() };
    if (!(err instanceof ModelError)) throw err;

    const retry = retryFor(thread, err);
    if (retry) {
      // The next attempt knows only what is in the log.
      if (spent) await turn.append(marked(newEvent(voice, 'model', []), cost()));
      throw retry;
    }
    turn.log.error({ err }, 'the model gave no reply');
    return giveUp('failed', `model_${err.fault}`, err.fault === 'rejected' ? 'turn' : undefined);
  }
}

/** What to throw so that the turn is taken up again, if waiting can help. */
function retryFor({ turn: { task }, isMain }: Thread, error: ModelError): Error | undefined {
  if (error.fault === 'unavailable') return isMain || task.attempt < SUB_AGENT_ATTEMPTS ? error : undefined;
  if (error.fault !== 'rate_limited') return undefined;
  const waitMs = error.retryAfterMs || DEFAULT_RATE_LIMIT_WAIT_MS;
  const inTime = Date.now() + waitMs < task.data.receivedAt + MAX_RATE_LIMIT_WAIT_MS;
  return inTime ? new RetryLater(error.message, waitMs) : undefined;
}

/** Words that were cut short are still an answer. Calls that were cut short are not all that the model meant to do. */
function usableParts({ verdict, parts }: ModelReply, toolsOff: boolean): Part[] {
  const words = parts.filter((part) => !part.functionCall);
  if (verdict === 'truncated') return words.length === parts.length ? words : [];
  if (verdict !== 'done' || parts.length - words.length > MAX_CALLS_PER_STEP) return [];
  return toolsOff ? words : withCallIds(parts);
}

/** Results are matched to calls by id, so within a step each call needs one of its own. */
function withCallIds(parts: Part[]): Part[] {
  const taken = new Set<string>();
  return parts.map((part) => {
    if (!part.functionCall) return part;
    const given = part.functionCall.id;
    const id = given && !taken.has(given) ? given : `adk-${randomUUID()}`;
    taken.add(id);
    return { ...part, functionCall: { ...part.functionCall, id, name: part.functionCall.name ?? '' } };
  });
}
