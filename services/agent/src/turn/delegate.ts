// A call to a sub-agent. Its events go into the session's log, on a branch of their own, so it resumes as a turn does.
import {
  type Event,
  type Exchange,
  type JsonObject,
  keyOf,
  marksOf,
  partsOf,
  textOf,
} from '@recado/contracts';
import type { Agent } from '../app.ts';
import { authorFor, lastEvent, newEvent } from './events.ts';
import type { Ending } from './next-step.ts';
import { tracedAgent } from './telemetry.ts';
import { Thread } from './thread.ts';

export type Converse = (thread: Thread) => Promise<Ending>;

/** The same in every run of one call, and different for any other. */
export const callKey = ({ call, callEvent }: Exchange): string => keyOf(callEvent.id, call.id ?? '');

/** Gives the call's response, or nothing if the turn was cancelled. Throws if the turn must be taken up again. */
export async function delegate(
  { turn, voice: parent }: Thread,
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
    await turn.append(newEvent({ ...thread.voice, author: parent.author }, 'user', [{ text: request }]));

  const ending = await tracedAgent(thread, () => converse(thread));
  // The app's fallback reply is for the user. A sub-agent that has no answer says nothing.
  const last = lastEvent(thread.voice, { ...ending, text: undefined });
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
