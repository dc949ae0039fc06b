// The events that a turn writes.
import { randomUUID } from 'node:crypto';
import {
  type Event,
  type Exchange,
  type FactData,
  type JsonObject,
  keyOf,
  type Part,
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

/** A turn that a replay restores gets the ids that it had, so that memory does not archive it twice. */
export const stableId = (invocationId: string, event: 'first' | 'last'): string => keyOf(invocationId, event);

export function messageEvent(invocationId: string, message: FactData<'message.received'>): Event {
  const { messageId, parts, receivedAt, stateDelta, customMetadata } = message;
  const event = marked(newEvent({ invocationId, author: 'user' }, 'user', parts), { messageId });
  return {
    ...event,
    id: stableId(invocationId, 'first'),
    timestamp: receivedAt / 1000,
    actions: { stateDelta },
    customMetadata: { ...customMetadata, ...event.customMetadata },
  };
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
