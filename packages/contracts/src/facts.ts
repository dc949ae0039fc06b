// A fact is something that happened, told by one service to another through the outbox and the inbox.
// Facts are stored for replay, so a change that old data would not satisfy needs a new version.
import { z } from 'zod';
import { AnyObject, Event, ImportedHead, Part } from './adk.ts';
import {
  Count,
  documentKey,
  Id,
  keyOf,
  Owner,
  ownerOf,
  type ServiceName,
  SessionIds,
  SessionRef,
  sessionKey,
} from './ids.ts';
import { Outcome } from './outcome.ts';

export interface Route {
  owner: Owner;
  /** The receiver works on one fact of a lane at a time. */
  lane: string;
  /** The fact's place in its lane, counted from 1, where order matters. */
  seq?: number;
  /** The session's own id, for operators who replay one session. */
  session?: string;
}

interface FactType<Schema extends z.ZodType, To extends ServiceName> {
  version: number;
  to: To[];
  schema: Schema;
  route(data: z.infer<Schema>): Route;
}

const fact = <Schema extends z.ZodType, To extends ServiceName>(
  type: FactType<Schema, To>,
): FactType<Schema, To> => type;

const inSession = (ref: SessionRef): Route => ({
  owner: ownerOf(ref),
  lane: sessionKey(ref),
  session: ref.session,
});
const inSessionOrder = (ref: SessionRef & { seq: number }): Route => ({ ...inSession(ref), seq: ref.seq });

const Ordered = SessionRef.extend({ seq: z.int().positive() });

/** A run of a session's events. `firstSeq` is the place of the first one in the session's log. */
const SessionEvents = SessionRef.extend({ firstSeq: z.int().positive(), events: z.array(Event) });
export type SessionEvents = z.infer<typeof SessionEvents>;

export const Document = z.object({ title: z.string().optional(), text: z.string() });
export type Document = z.infer<typeof Document>;

export const FACTS = {
  'message.received': fact({
    version: 1,
    to: ['agent'],
    schema: Ordered.extend({
      messageId: Id,
      parts: z.array(Part),
      /** These two go on the message's event. */
      stateDelta: AnyObject.optional(),
      customMetadata: AnyObject.optional(),
      receivedAt: Count,
      /** Set by a replay, on a message that has already ended. It has no outcome if its session was deleted. */
      ended: z.object({ outcome: Outcome.optional() }).optional(),
    }),
    route: inSessionOrder,
  }),
  'finish.requested': fact({ version: 1, to: ['agent'], schema: Ordered, route: inSessionOrder }),
  'handback.requested': fact({ version: 1, to: ['agent'], schema: Ordered, route: inSessionOrder }),
  'cancel.requested': fact({
    version: 1,
    to: ['agent'],
    schema: SessionRef.extend({ upToSeq: Count }),
    route: inSession,
  }),
  'turn.ended': fact({
    version: 1,
    to: ['ingest'],
    schema: SessionRef.extend({ messageId: Id, outcome: Outcome }),
    route: inSession,
  }),
  /** Ingest tells itself. Replies have a lane and numbers of their own, so a slow channel holds back nothing else. */
  'reply.due': fact({
    version: 1,
    to: ['ingest'],
    schema: Ordered.extend({
      messageId: Id,
      outcome: Outcome,
      endedAt: Count,
      channel: z.string(),
      address: AnyObject,
    }),
    route: (reply) => ({ ...inSessionOrder(reply), lane: keyOf('replies', sessionKey(reply)) }),
  }),
  'session.finished': fact({ version: 1, to: ['memory'], schema: SessionEvents, route: inSession }),
  /** The last piece of an import has the session's `head`. */
  'session.imported': fact({
    version: 1,
    to: ['memory'],
    schema: SessionEvents.extend({
      head: ImportedHead.optional(),
    }),
    route: inSession,
  }),
  /** Memory goes through `agent_memories` from this row on. It tells itself of each row, and then of the next page. */
  'reindex.requested': fact({
    version: 1,
    to: ['memory'],
    schema: z.object({ from: Count }),
    route: () => ({ owner: { key: keyOf('reindex'), generation: 0 }, lane: keyOf('reindex') }),
  }),
  'row.found': fact({
    version: 1,
    to: ['memory'],
    schema: z.object({ owner: Owner, lane: z.string(), row: Count }),
    route: ({ owner, lane }) => ({ owner, lane }),
  }),
  /** A document's version is its generation: the highest wins, and a null document is a deletion. */
  'document.changed': fact({
    version: 1,
    to: ['memory'],
    schema: z.object({ app: Id, docId: Id, generation: Count, document: Document.nullable() }),
    route: ({ app, docId, generation }) => {
      const key = documentKey(app, docId);
      return { owner: { key, generation }, lane: key };
    },
  }),
  /** `scope` is what one search covers: a user's memory or an app's knowledge. */
  'passages.indexed': fact({
    version: 1,
    to: ['embedding'],
    schema: z.object({
      owner: Owner,
      scope: z.string(),
      ...SessionIds.partial().shape,
      passages: z.array(z.object({ id: z.string(), text: z.string() })),
    }),
    route: ({ owner, session }) => ({ owner, lane: owner.key, session }),
  }),
  /** It is kept after its session has expired, so it does not name the session. */
  'passages.removed': fact({
    version: 1,
    to: ['embedding'],
    schema: z.object({ owner: Owner, passages: z.array(z.string()) }),
    route: ({ owner }) => ({ owner, lane: owner.key }),
  }),
  /** Carries only the new generation, whose arrival deletes the older rows. It is kept, so it names no user. */
  'user.erased': fact({
    version: 1,
    to: ['agent', 'memory', 'embedding'],
    schema: z.object({ owner: Owner }),
    route: ({ owner }) => ({ owner, lane: owner.key }),
  }),
};

type Facts = typeof FACTS;
export type FactName = keyof Facts;
export type FactData<Name extends FactName> = z.infer<Facts[Name]['schema']>;

/** The facts that a service receives. */
export type FactsFor<Service extends ServiceName> = {
  [Name in FactName]: Service extends Facts[Name]['to'][number] ? Name : never;
}[FactName];
