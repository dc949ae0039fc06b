// One step with the model: from the log to the calls that it asks for, or to the end of the thread.
import { randomUUID } from 'node:crypto';
import {
  callsOf,
  type Event,
  type Marks,
  marked,
  type Part,
  partsOf,
  sumOf,
  textOf,
  type Usage,
} from '@recado/contracts';
import { ModelError, type ModelReply } from '@recado/models';
import { Outage } from '@recado/platform';
import { isBlank } from '@recado/text';
import { newEvent } from '../../events/build.ts';
import { type Ending, wordsBesideCalls } from '../../events/outcome.ts';
import type { PreparedTool } from '../../tools/types.ts';
import { beforeReply, HookFailed, stoppedBy } from '../middleware/hooks.ts';
import type { Thread } from '../state/thread.ts';
import { brief } from './briefing.ts';
import { generate } from './generate.ts';
import { afterOutage } from './outages.ts';

/** How often the model is asked when it says nothing usable. */
const TRIES = 3;
/** More calls than this in one reply are a model that has gone wrong. */
const MAX_CALLS_PER_STEP = 128;

const UNUSABLE: Record<ModelReply['verdict'], string> = {
  done: 'The reply was empty, or had only calls that could not be made.',
  truncated: 'The model ran out of output tokens.',
  unsigned: 'The provider refused a thought signature in the prompt.',
  malformed: 'The reply was malformed.',
  filtered: 'The provider withheld the reply.',
  blocked: 'The provider refused the prompt for what it says.',
};

/** Throws if the model may do better later; the turn is then taken up again from its log. */
export async function askModel(thread: Thread, wrapUp?: string): Promise<{ calls: Event } | Ending> {
  const { turn, voice } = thread;
  const startedAt = Date.now();
  const setbacks = new Set<ModelReply['verdict']>();
  let spent: Usage | undefined;
  const cost = (): Marks => ({
    briefing: thread.briefing,
    preamble: thread.preamble,
    spent,
    durationMs: Date.now() - startedAt,
    failedCalls: thread.failedCalls.length > 0 ? [...thread.failedCalls] : undefined,
  });
  thread.failedCalls.length = 0;
  thread.preamble = undefined;
  thread.briefing = await brief(thread);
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
      const parts = usableParts(reply, wrapUp !== undefined);
      if (!parts.some((part) => part.functionCall) && isBlank(textOf(parts)))
        thread.failedCalls.push({ ...reply.call, error: UNUSABLE[reply.verdict] });
      if (reply.verdict === 'blocked') return giveUp('answered', 'prompt_blocked', 'turn');
      if (reply.verdict === 'filtered') return giveUp('answered', 'reply_filtered');

      const marks = { ...cost(), model: reply.call.model, refused: reply.refused };
      const draft = marked({ ...reply.details, ...newEvent(voice, 'model', parts) }, marks);
      const event = thread.isMain ? await beforeReply(turn, draft) : draft;
      if (callsOf(event).length > 0) return { calls: withDeferredNamed(event, await thread.tools()) };
      if (!isBlank(textOf(partsOf(event)))) return { status: 'answered', answer: event };
      if (event !== draft) return giveUp('answered', 'reply_filtered');
      setbacks.add(reply.verdict);
    }
    const saidBefore = turn.sinceInput.flatMap(wordsBesideCalls).at(-1);
    if (saidBefore && thread.isMain && !wrapUp) return { status: 'answered', saidBefore, marks: cost() };
    return giveUp('answered', wrapUp ?? (setbacks.has('truncated') ? 'max_tokens' : 'empty_reply'));
  } catch (thrown) {
    turn.throwIfStopped();
    if (turn.cancelled) return { status: 'cancelled', marks: cost() };
    if (thrown instanceof HookFailed) {
      const ending = stoppedBy(turn, thrown);
      return { ...ending, marks: { ...cost(), ...ending.marks } };
    }

    const err = thrown instanceof Outage ? afterOutage(thrown, turn.task.waitedMs ?? 0, turn.app) : thrown;
    // The next task knows only what is in the log.
    if (err instanceof Outage && (spent || cost().failedCalls))
      await turn.note(marked(newEvent(voice, 'model', []), cost()));
    if (!(err instanceof ModelError)) throw err;

    turn.log.error({ err }, 'the model gave no reply');
    const ending = giveUp('failed', `model_${err.fault}`, err.fault === 'rejected' ? 'turn' : undefined);
    return { ...ending, cause: err.message };
  }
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

/** As ADK marks the calls that get a second response later. */
function withDeferredNamed(event: Event, tools: PreparedTool[]): Event {
  const deferred = callsOf(event).filter((call) =>
    tools.some((tool) => tool.deferred && tool.name === call.name),
  );
  return deferred.length > 0 ? { ...event, longRunningToolIds: deferred.map(({ id }) => id) } : event;
}
