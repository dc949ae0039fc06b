// A call to a sub-agent. Its events go into the session's log, on a branch of their own, so it resumes as a turn does.
import { type Event, type Exchange, type JsonObject, marksOf, partsOf, textOf } from '@recado/contracts';
import { authorFor, callKey, lastEvent, newEvent } from '../../events/build.ts';
import type { Ending } from '../../events/outcome.ts';
import type { Agent } from '../../tools/types.ts';
import { tracedAgent } from '../middleware/telemetry.ts';
import { Thread } from '../state/thread.ts';

export type Converse = (thread: Thread) => Promise<Ending>;

/** Returns the call's response, or undefined if the turn was cancelled. Throws if the turn must be retried later. */
export async function delegate(
  { turn, origin: parent }: Thread,
  exchange: Exchange,
  { agent, request, converse }: { agent: Agent; request: string; converse: Converse },
): Promise<JsonObject | undefined> {
  const thread = new Thread(turn, agent, {
    invocationId: parent.invocationId,
    author: authorFor(agent.name),
    branch: `${parent.author}.${agent.name}@${callKey(exchange).slice(0, 12)}`,
    parentCall: exchange.call.id ?? '',
  });

  const logged = thread.events.at(-1);
  if (logged && marksOf(logged).status) return responseFrom(logged);
  if (!logged)
    await turn.append(newEvent({ ...thread.origin, author: parent.author }, 'user', [{ text: request }]));

  const ending = await tracedAgent(thread, () => converse(thread));
  // The app's fallback reply is for the user. A sub-agent that has no answer says nothing.
  const last = lastEvent(thread.origin, { ...ending, text: undefined });
  await turn.append(last);
  return ending.status === 'cancelled' ? undefined : responseFrom(last);
}

function responseFrom(last: Event): JsonObject {
  const { status, error } = marksOf(last);
  if (status === 'answered' && !error) return { output: textOf(partsOf(last)) };
  return {
    error: `The agent gave no answer (${error ?? status}). Any tools that it had called may have taken effect.`,
  };
}
