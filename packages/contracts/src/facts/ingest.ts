import { z } from 'zod';
import { AnyObject, ImportedHead } from '../adk.ts';
import { Initiated } from '../deliveries.ts';
import { FeedEventType } from '../feed.ts';
import { Count, documentKey, Id, keyOf, Owner, SessionIds, SessionRef, sessionKey } from '../ids.ts';
import { Input, UnfetchedMessage } from '../inputs.ts';
import { Outcome } from '../outcome.ts';
import { ProfileRecord } from '../profile.ts';
import { Approval } from '../waits.ts';
import { fact, inSession } from './define.ts';
import { inSubject, REINDEX, SessionEvents } from './shared.ts';

export const replyLane = (ids: SessionIds): string => keyOf('replies', sessionKey(ids));

export const fetchLane = (session: string): string => keyOf('fetches', session);

/** Takes the key of a session, or else of a user or an app. */
export const eventLane = (key: string): string => keyOf('events', key);

/** Version 1 had a fact for each kind of input. */
const FORMER_INPUTS = new Map([
  ['message', 'message.received'],
  ['finish', 'finish.requested'],
  ['handback', 'handback.requested'],
]);

/** Distinguishes a deleted session from a later one with the same id. */
export const Deleted = z.object({ number: Count, updatedAt: Count });

export const Document = z.object({ title: z.string().optional(), text: z.string() });
export type Document = z.infer<typeof Document>;

export const INGEST_FACTS = {
  'input.accepted': fact({
    from: 'ingest',
    schema: Input,
    route: (input) => ({ ...inSession(input), seq: input.seq }),
    upcasters: [
      (data, type) => ({ ...data, kind: [...FORMER_INPUTS].find(([, name]) => name === type)?.[0] }),
    ],
    formerNames: [...FORMER_INPUTS.values()],
    isBackground: ({ kind }) => ['trigger', 'outreach', 'delivery', 'finish'].includes(String(kind)),
  }),
  /** From ingest to itself: a numbered message whose attachments or contact must be fetched before the agent gets it. */
  'fetch.due': fact({
    from: 'ingest',
    schema: UnfetchedMessage,
    route: (message) => ({ ...inSession(message), lane: fetchLane(sessionKey(message)) }),
  }),
  /** From ingest to itself: one more of a sender's messages waits for a number, as for its channel's rate or the rest of an album. */
  'message.held': fact({
    from: 'ingest',
    schema: SessionRef.extend({ sender: z.string() }),
    route: (held) => ({ ...inSession(held), lane: held.sender }),
  }),
  /** A cancel is not an input: it skips the session's order, and applies to the inputs up to `upToSeq`. */
  'cancel.requested': fact({
    from: 'ingest',
    schema: SessionRef.extend({ upToSeq: Count }),
    route: inSession,
  }),
  /** Repeats a deletion that the agent has already made, in case its database is restored from an older backup. */
  'session.deleted': fact({ from: 'ingest', schema: SessionRef.extend(Deleted.shape), route: inSession }),
  /**
   * From ingest to itself: what to send to a channel. That is text, an outcome or both, or else an approval, which has
   * no `seq`. Replies have their own lane and numbers, so a slow channel delays nothing else.
   */
  'reply.due': fact({
    from: 'ingest',
    schema: SessionRef.extend({
      seq: z.int().positive().optional(),
      messageId: Id,
      text: z.string().optional(),
      approval: Approval.optional(),
      /** It has no words, and tells a help desk that the agent has the session again. */
      endsHandoff: z.boolean().optional(),
      /** It answers no message of the user's. */
      isUnprompted: z.boolean().optional(),
      initiated: Initiated.optional(),
      outcome: Outcome.optional(),
      endedAt: Count,
      channel: z.string(),
      address: AnyObject,
      /** Resends one piece that the channel accepted and did not deliver. With a `failure` it is a dead letter first. */
      resend: z.object({ step: Count, failure: z.string().optional() }).optional(),
      /** Which piece of its message's delivery this stands for, if it is not a reply of its own. */
      piece: z.string().optional(),
    }),
    route: (reply) => ({
      ...inSession(reply),
      lane: replyLane(reply),
      seq: reply.seq,
      keepsPlace: !reply.outcome && !reply.resend,
    }),
    upcasters: [(data) => ({ ...data, text: (data.outcome as Outcome).reply?.text })],
    isBackground: ({ initiated }) => initiated !== undefined,
  }),
  /** From ingest to itself: an event of the feed is to be posted to its app's `events.url`. */
  'event.due': fact({
    from: 'ingest',
    schema: SessionIds.partial().extend({
      app: Id,
      id: z.string(),
      type: FeedEventType,
      recordedAt: Count,
      owner: Owner,
      lane: z.string(),
    }),
    route: ({ owner, lane, session }) => ({ owner, lane, session }),
    isBackground: () => true,
  }),
  /** The last piece of an import has the session's `head`. */
  'session.imported': fact({
    isBulk: true,
    from: 'ingest',
    schema: SessionEvents.extend({
      head: ImportedHead.optional(),
    }),
    route: inSession,
  }),
  /** Memory goes through `agent_memories` from this row on. It publishes each row, and then the next page. */
  'reindex.requested': fact({ from: 'ingest', ...REINDEX }),
  /** A person's change to a profile, or any record that is sent again because memory lost it. */
  'profile.recorded': fact({ from: 'ingest', schema: ProfileRecord, route: inSubject }),
  /** A document's version is its generation: the highest wins, and a null document is a deletion. */
  'document.changed': fact({
    from: 'ingest',
    schema: z.object({ app: Id, docId: Id, generation: Count, document: Document.nullable() }),
    route: ({ app, docId, generation }) => {
      const key = documentKey(app, docId);
      return { owner: { key, generation }, lane: key };
    },
  }),
  /** Receiving the new generation deletes the user's older rows. This fact outlives the erasure, so it names no user. */
  'user.erased': fact({
    isBulk: true,
    from: 'ingest',
    schema: z.object({ owner: Owner }),
    route: ({ owner }) => ({ owner, lane: owner.key }),
  }),
  /** From ingest to itself: the data of a deleted app is to be erased. It has no field `app`, or it would be among that data. */
  'deletion.due': fact({
    from: 'ingest',
    schema: z.object({ name: Id }),
    route: ({ name }) => ({
      owner: { key: keyOf('deletion', name), generation: 0 },
      lane: keyOf('deletion', name),
    }),
    isBackground: () => true,
  }),
};
