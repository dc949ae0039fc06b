// The events that a turn writes.
import { randomUUID } from 'node:crypto';
import {
  type Event,
  type Exchange,
  type JsonObject,
  keyOf,
  marked,
  marksOf,
  messageKey,
  type Part,
  type TurnInput,
} from '@recado/contracts';
import type { Ending } from './outcome.ts';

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

/** The same in every run of one call, and different for any other. */
export const callKey = ({ call, callEvent }: Exchange): string => keyOf(callEvent.id, call.id ?? '');

/** A response is written in the voice of its call. */
export function voiceOf({ callEvent }: Exchange): Voice {
  const { invocationId, author, branch } = callEvent as Event & Voice;
  return { invocationId, author, branch, parentCall: marksOf(callEvent).parentCall };
}

export function responseEvent(exchange: Exchange, response: JsonObject): Event {
  const { id, name } = exchange.call;
  return newEvent(voiceOf(exchange), 'user', [{ functionResponse: { id, name, response } }]);
}

export function lastEvent(voice: Voice, { status, answer, text, error, marks }: Ending): Event {
  return marked(answer ?? newEvent(voice, 'model', text ? [{ text }] : []), { ...marks, status, error });
}
