// One step with the model: from the log to the calls that it asks for, or to the end of the turn.
import { randomUUID } from 'node:crypto';
import { callsOf, type Event, type Part, sessionKey, textOf } from '@recado/contracts';
import { ModelError, type ModelReply, type Prompt } from '@recado/models';
import { RetryLater } from '@recado/platform';
import { isBlank } from '@recado/text';
import { contentsOf } from '../prompt/contents.ts';
import { fillInstruction } from '../prompt/instruction.ts';
import type { Ending } from './next-step.ts';
import { preloadMemory } from './preload.ts';
import type { Turn } from './turn.ts';

/** How often the model is asked when it says nothing usable. */
const TRIES = 3;
/** A call is given up after this long without a word from the model. */
const SILENCE_MS = 60_000;
const DEFAULT_RATE_LIMIT_WAIT_MS = 5_000;
/** Nobody is still waiting for a reply that a rate limit holds back for longer than this. */
const MAX_RATE_LIMIT_WAIT_MS = 15 * 60_000;

/** Throws if the model may do better later; the turn is then taken up again from its log. */
export async function askModel(turn: Turn, wrapUp?: string): Promise<{ calls: Event } | Ending> {
  const { app } = turn;
  const fallback = (error: string): Ending => ({ status: 'answered', text: app.fallbackReply, error });
  turn.recalled ??= await preloadMemory(turn);

  try {
    for (let tries = wrapUp ? 1 : TRIES; tries > 0; tries--) {
      const { reply, refused } = await generateOrShorten(turn, wrapUp !== undefined);
      if (reply.verdict === 'blocked') return { ...fallback('prompt_blocked'), refused: 'turn' };
      if (reply.verdict === 'filtered') return fallback('reply_filtered');
      if (reply.verdict === 'malformed') continue;

      const parts = wrapUp ? reply.parts.filter((part) => !part.functionCall) : withCallIds(reply.parts);
      const event = { ...reply.details, ...turn.modelEvent(parts, { model: app.model.name, refused }) };
      if (callsOf(event).length > 0) return { calls: event };
      if (!isBlank(textOf(parts))) return { status: 'answered', answer: event };
    }
    return fallback(wrapUp ?? 'empty_reply');
  } catch (error) {
    if (turn.cancelled) return { status: 'cancelled' };
    return endingOrThrow(turn, error);
  }
}

function endingOrThrow({ app, task, log }: Turn, err: unknown): Ending {
  if (!(err instanceof ModelError) || err.fault === 'unavailable') throw err;
  if (err.fault === 'rate_limited') {
    const waitMs = err.retryAfterMs || DEFAULT_RATE_LIMIT_WAIT_MS;
    if (Date.now() + waitMs < task.data.receivedAt + MAX_RATE_LIMIT_WAIT_MS)
      throw new RetryLater(err.message, waitMs);
  }
  log.error({ err }, 'the model refused');
  const refused = err.fault === 'rejected' ? 'turn' : undefined;
  return { status: 'failed', text: app.fallbackReply, error: `model_${err.fault}`, refused };
}

/** If the provider rejects the prompt, tries the current turn alone, in case the fault is in the history. */
async function generateOrShorten(
  turn: Turn,
  toolsOff: boolean,
): Promise<{ reply: ModelReply; refused?: 'history' }> {
  const { app, window, events } = turn;
  const promptOf = (log: Event[]): Prompt => ({
    instruction: fillInstruction(app.instruction, turn.state.values),
    recalled: turn.recalled ?? [],
    contents: contentsOf(log, app.historyTokens, app.model),
    tools: turn.tools,
    toolsOff,
  });

  try {
    return { reply: await generate(turn, promptOf(window)) };
  } catch (err) {
    if (!(err instanceof ModelError && err.fault === 'rejected') || events.length === window.length)
      throw err;
    turn.log.warn({ err }, 'the model rejected the prompt; trying the current turn alone');
    return { reply: await generate(turn, promptOf(events)), refused: 'history' };
  }
}

async function generate(turn: Turn, prompt: Prompt): Promise<ModelReply> {
  const silence = new AbortController();
  const deadline = setTimeout(() => silence.abort(), SILENCE_MS);
  const token = { messageId: turn.task.data.messageId, attempt: randomUUID() };
  try {
    turn.signal.throwIfAborted();
    return await turn.app.model.generate(prompt, {
      signal: AbortSignal.any([turn.signal, silence.signal]),
      onText(text) {
        deadline.refresh();
        turn.bus.notify('token', sessionKey(turn.ref), { ...token, text });
      },
    });
  } finally {
    clearTimeout(deadline);
  }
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
