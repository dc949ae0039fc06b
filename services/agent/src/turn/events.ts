// The events that a turn writes.
import { randomUUID } from 'node:crypto';
import {
  type Event,
  type Exchange,
  type JsonObject,
  keyOf,
  messageKey,
  type Part,
  type TurnInput,
} from '@recado/contracts';
import { marked, marksOf } from '../marks.ts';
import type { Ending } from './next-step.ts';

/** Who writes an event, and where in the turn. */
export interface Voice {
  invocationId: string;
  author: string;
  branch?: string;
  parentCall?: string;
}

/** In ADK the author `user` is the user, whatever an agent is called. */
export const authorFor = (agentName: string): string => (agentName === 'user' ? 'agent' : agentName);

export function newEvent({ parentCall, ...voice }: Voice, role: 'user' | 'model', parts: Part[]): Event {
  const content = parts.length > 0 && { content: { role, parts } };
  return marked(
    { id: randomUUID(), ...voice, timestamp: Date.now() / 1000, ...content, actions: {} },
    { parentCall },
  );
}

const turnKey = (input: TurnInput, messageId: string): string => `e-${messageKey(input, messageId)}`;

/** A retry has that of the turn which it goes on with. */
export const invocationIdOf = (input: TurnInput): string =>
  turnKey(input, input.kind === 'retry' ? input.firstId : input.messageId);

/** A turn that a replay restores gets the ids that it had, so that memory does not archive it twice. */
export const stableId = (input: TurnInput, event: 'first' | 'last'): string =>
  keyOf(turnKey(input, input.messageId), event);

export function inputEvent(input: TurnInput): Event {
  const { messageId, receivedAt } = input;
  const voice = { invocationId: invocationIdOf(input), author: 'user' };
  const own = { id: stableId(input, 'first'), timestamp: receivedAt / 1000 };
  if (input.kind === 'retry')
    return marked({ ...newEvent(voice, 'user', []), ...own }, { messageId, retryOf: input.failedId });

  const event = marked(newEvent(voice, 'user', input.parts), { messageId });
  const customMetadata = { ...input.customMetadata, ...event.customMetadata };
  return { ...event, ...own, actions: { stateDelta: input.stateDelta }, customMetadata };
}

/** A response is written in the voice of its call. */
export function responseEvent({ call: { id, name }, callEvent }: Exchange, response: JsonObject): Event {
  const { invocationId, author, branch } = callEvent as Event & Voice;
  const voice = { invocationId, author, branch, parentCall: marksOf(callEvent).parentCall };
  return newEvent(voice, 'user', [{ functionResponse: { id, name, response } }]);
}

export function lastEvent(voice: Voice, { status, answer, text, error, marks }: Ending): Event {
  return marked(answer ?? newEvent(voice, 'model', text ? [{ text }] : []), { ...marks, status, error });
}
