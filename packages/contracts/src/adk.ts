// Google ADK's Event and Session, as Python writes them: camelCase, with times in seconds.
// The schemas name only the fields that Recado reads, and keep every other.
import { z } from 'zod';
import { Id } from './ids.ts';
import { isJsonObject, type JsonObject } from './json.ts';

/** An object that is passed on untouched, whatever its keys. */
export const AnyObject = z.custom<JsonObject>(isJsonObject, 'must be an object').meta({ type: 'object' });

const FunctionCall = z.looseObject({
  id: z.string().nullish(),
  name: z.string(),
  args: z.unknown().optional(),
});
export type FunctionCall = z.infer<typeof FunctionCall>;

const FunctionResponse = z.looseObject({
  id: z.string().nullish(),
  name: z.string(),
  response: z.unknown().optional(),
});
export type FunctionResponse = z.infer<typeof FunctionResponse>;

export const Part = z.looseObject({
  text: z.string().nullish(),
  thought: z.boolean().nullish(),
  thoughtSignature: z.string().nullish(),
  functionCall: FunctionCall.nullish(),
  functionResponse: FunctionResponse.nullish(),
  inlineData: z.looseObject({ mimeType: z.string().nullish(), data: z.string().nullish() }).nullish(),
  fileData: z.looseObject({ mimeType: z.string().nullish(), fileUri: z.string().nullish() }).nullish(),
});
export type Part = z.infer<typeof Part>;

export const Content = z.looseObject({ role: z.string().nullish(), parts: z.array(Part).nullish() });
export type Content = z.infer<typeof Content>;

export const Event = z.looseObject({
  id: z.string(),
  invocationId: z.string().nullish(),
  author: z.string(),
  timestamp: z.number(),
  content: Content.nullish(),
  actions: z.looseObject({ stateDelta: AnyObject.nullish() }).nullish(),
  partial: z.boolean().nullish(),
  turnComplete: z.boolean().nullish(),
  customMetadata: AnyObject.nullish(),
});
export type Event = z.infer<typeof Event>;

/** An event from outside, which may lack an id or a time. */
export const IncomingEvent = Event.extend({ id: z.string().nullish(), timestamp: z.number().nullish() });
export type IncomingEvent = z.infer<typeof IncomingEvent>;

export const Session = z.object({
  id: Id,
  appName: Id,
  userId: Id,
  state: AnyObject,
  events: z.array(Event),
  lastUpdateTime: z.number(),
});
export type Session = z.infer<typeof Session>;

/** An imported session's fields, apart from its ids and events. */
export const ImportedHead = z.object({ state: AnyObject.nullish(), lastUpdateTime: z.number().optional() });
export type ImportedHead = z.infer<typeof ImportedHead>;

/** As seconds this is the year 5138; as milliseconds, 1973. */
const MILLISECONDS_FROM = 1e11;

/** ADK JS counts in milliseconds. */
export const inSeconds = (time: number): number => (time >= MILLISECONDS_FROM ? time / 1000 : time);

/** Gives an event the id and time that it lacks, and puts its time in seconds. */
export function completeEvent(event: IncomingEvent, defaults: Pick<Event, 'id' | 'timestamp'>): Event {
  const time = event.timestamp ?? defaults.timestamp;
  return { ...event, id: event.id || defaults.id, timestamp: inSeconds(time) };
}

export const partsOf = (event: Pick<Event, 'content'>): Part[] => event.content?.parts ?? [];

export const callsOf = (event: Pick<Event, 'content'>): FunctionCall[] =>
  partsOf(event).flatMap((part) => part.functionCall ?? []);

export const responsesOf = (event: Pick<Event, 'content'>): FunctionResponse[] =>
  partsOf(event).flatMap((part) => part.functionResponse ?? []);

/** The text of the parts, without the model's thoughts. */
export function textOf(parts: Part[], separator = ''): string {
  return parts.flatMap((part) => (part.text && !part.thought ? part.text : [])).join(separator);
}

/** The tool by which a model gives the session to a person. */
export const HANDOFF = 'handoff';
export const FAQ_LOOKUP = 'faq_lookup';
export const WITHDRAW_APPROVAL = 'withdraw_approval';

/** Tools whose results are text that memory already holds. */
export const RECALL_TOOLS: ReadonlySet<string> = new Set(['load_memory', 'preload_memory', 'faq_lookup']);
