// Hooks that give the verdicts of the recording, so that the app's own hooks, which may have outside effects, do not run.
import {
  type Event,
  exchangesOf,
  type FunctionCall,
  type JsonObject,
  marksOf,
  partsOf,
  type Screening,
  textOf,
} from '@recado/contracts';
import type { Hooks } from '@recado/sdk';
import { forModel } from '../prompt/model-view.ts';
import type { Turn } from '../turn/state/turn.ts';
import { isModelStep, type RecordedTurn, repliesIn } from './recording.ts';
import { normalizedIdentity } from './tools.ts';

/** Only a hook that the app still has gives its recorded verdicts. */
export function recordedHooks(own: Hooks, { events }: RecordedTurn, played: () => Turn): Hooks {
  const exchanges = exchangesOf(events.flatMap(forModel));
  const messages = events.filter((event, place) => place === 0 || marksOf(event).mergedInto);
  const changes = events.filter(
    (event) =>
      partsOf(event).length === 0 && ['beforeTool', 'beforeReply'].includes(marksOf(event).byHook ?? ''),
  );
  const judged = new Set<FunctionCall>();

  /** Assigns what the hook did in the recording, up to this event. */
  function assignUpTo(last: Event | undefined, state: JsonObject): void {
    const place = events.findIndex(({ id }) => id === last?.id);
    while (changes[0] && events.indexOf(changes[0]) < place)
      Object.assign(state, changes.shift()?.actions?.stateDelta);
  }

  const hooks: Required<Hooks> = {
    beforeTurn({ state, transcriptPending }) {
      if (transcriptPending) return undefined;
      const message = messages.shift();
      const next = message && events[events.indexOf(message) + 1];
      if (next && marksOf(next).byHook === 'beforeTurn') Object.assign(state, next.actions?.stateDelta);
      const { verdict, reply, error } = screeningIn(events) ?? {};
      if (verdict === 'failed') throw new Error(error);
      return reply ? { reply } : undefined;
    },
    beforeTrigger({ state }) {
      const change = events.find((event) => marksOf(event).byHook === 'beforeTrigger');
      Object.assign(state, change?.actions?.stateDelta);
    },
    beforeTool({ tool, state }) {
      const { events: now, app } = played();
      const asked = exchangesOf(now).find(
        ({ call, response }) => call.name === tool && !response && !judged.has(call),
      );
      if (!asked) return undefined;
      judged.add(asked.call);
      const at = exchanges.findIndex(
        ({ call }) => normalizedIdentity(call, app) === normalizedIdentity(asked.call, app),
      );
      const { response, responseEvent } = (at < 0 ? undefined : exchanges.splice(at, 1)[0]) ?? {};
      assignUpTo(responseEvent, state);
      const { byHook, hookError } = responseEvent ? marksOf(responseEvent) : {};
      if (hookError) throw new Error(hookError);
      return byHook ? { result: response?.response } : undefined;
    },
    beforeReply({ state }) {
      const steps = events.filter((event) => isModelStep(event) || event.turnComplete);
      const step = steps[repliesIn(played().events)];
      assignUpTo(step, state);
      return step && marksOf(step).byHook ? { text: textOf(partsOf(step)) } : undefined;
    },
  };
  return Object.fromEntries(Object.entries(hooks).filter(([name]) => own[name as keyof Hooks]));
}

/** A turn that ended in words without asking a model had the hook's. This holds for logs that have no `screening` marks too. */
function screeningIn(events: Event[]): Screening | undefined {
  const last = events.at(-1) as Event;
  const { messageId, status, error, refused, hookError } = marksOf(last);
  if (error === 'hook_failed' && refused) return { verdict: 'failed', error: hookError };
  const isByHook =
    messageId &&
    status === 'answered' &&
    !error &&
    !events.some((event) => marksOf(event).model ?? marksOf(event).spent);
  return isByHook ? { verdict: 'answered', reply: textOf(partsOf(last)) } : undefined;
}
