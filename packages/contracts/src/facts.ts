// A fact is something that happened. One service publishes it, and `subscriptions.ts` says which services receive it.
// Facts are stored for replay, so a change that old data would not satisfy needs an upcaster.
import { z } from 'zod';
import { AnyObject, Event, ImportedHead } from './adk.ts';
import { Initiated } from './deliveries.ts';
import { FeedEventType } from './feed.ts';
import { Handoff, HandoffEnd } from './handoffs.ts';
import {
  appKey,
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
  Version,
} from './ids.ts';
import { Input, Screening, Transcript, UnfetchedMessage } from './inputs.ts';
import type { JsonObject } from './json.ts';
import { Measurement } from './measurements.ts';
import { Outcome } from './outcome.ts';
import { ProfileRecord, profileLane } from './profile.ts';
import { UnmetQuestion } from './questions.ts';
import { Approval, WaitChange } from './waits.ts';

export interface Route {
  owner: Owner;
  /** The receiver works on one fact of a lane at a time. */
  lane: string;
  /** The fact's place in its lane, counted from 1, where order matters. */
  seq?: number;
  /** Another fact with the same `seq` is still to come, so the lane does not advance after this one. */
  keepsPlace?: boolean;
  /** The session's own id, for operators who replay one session. */
  session?: string;
}

export interface FactType<Schema extends z.ZodType> {
  /** The only service that may publish it. */
  from?: ServiceName;
  schema: Schema;
  route(data: z.infer<Schema>): Route;
  /** The first turns version 1 into version 2, and so on. `type` is the name that the fact is stored under. */
  upcasters?: ((data: JsonObject, type: string) => JsonObject)[];
  formerNames?: string[];
  /** Bulk facts come in large numbers and yield to live work. A single fact can also set `isBulk` in its data. */
  isBulk?: boolean;
  /** Whether no person waits for the fact. Such work yields to live work, and goes before bulk work. */
  isBackground?(data: JsonObject): boolean;
}

const fact = <Schema extends z.ZodType>(type: FactType<Schema>): FactType<Schema> => type;

const inSession = (ref: SessionRef): Route => ({
  owner: ownerOf(ref),
  lane: sessionKey(ref),
  session: ref.session,
});

export const replyLane = (ids: SessionIds): string => keyOf('replies', sessionKey(ids));

const inSubject = ({ owner, subject }: ProfileRecord): Route => ({ owner, lane: subject });

export const fetchLane = (session: string): string => keyOf('fetches', session);

/** Takes the key of a session, or else of a user or an app. */
export const eventLane = (key: string): string => keyOf('events', key);

/** Version 1 had a fact for each kind of input. */
const FORMER_INPUTS = new Map([
  ['message', 'message.received'],
  ['finish', 'finish.requested'],
  ['handback', 'handback.requested'],
]);

/** A run of a session's events. `firstSeq` is the place of the first one in the session's log. */
const SessionEvents = SessionRef.extend({ firstSeq: z.int().positive(), events: z.array(Event) });

/** All the text that a turn has written to the user so far. It is cumulative, since facts may arrive out of order. */
const Written = z.array(z.string());

/** Distinguishes a deleted session from a later one with the same id. */
export const Deleted = z.object({ number: Count, updatedAt: Count });

export const Document = z.object({ title: z.string().optional(), text: z.string() });
export type Document = z.infer<typeof Document>;

const REINDEX = {
  schema: z.object({ from: Count }),
  route: (): Route => ({ owner: { key: keyOf('reindex'), generation: 0 }, lane: keyOf('reindex') }),
};

/** The session is named by its key, since these facts outlive it. `at` is when its forgetting was asked for. */
const Forgotten = z.object({ owner: Owner, forgotten: z.string(), at: Count });

export type MeasuringService = Exclude<ServiceName, 'reports'>;

export const measuredFact = (service: ServiceName): `${MeasuringService}.measured` =>
  `${service as MeasuringService}.measured`;

/** `since` is when the oldest of the measurements was made. They are of many apps, and of no user. */
const Measured = z.object({ since: Count, measurements: z.array(Measurement) });

const measuredBy = (from: MeasuringService): FactType<typeof Measured> => ({
  from,
  schema: Measured,
  route: () => ({ owner: { key: keyOf('measured'), generation: 0 }, lane: keyOf('measured', from) }),
  isBackground: () => true,
});

export const FACTS = {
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
  'turn.ended': fact({
    from: 'agent',
    schema: SessionRef.extend({
      messageId: Id,
      outcome: Outcome,
      question: UnmetQuestion.optional(),
      written: Written.optional(),
      /** Set if the message did not pass the app's `beforeTurn` hook. */
      verdict: Screening.shape.verdict.optional(),
    }),
    route: inSession,
  }),
  /** Text from a turn that is still running. The turn's final text is in its outcome. */
  'reply.written': fact({
    from: 'agent',
    schema: SessionRef.extend({ messageId: Id, written: Written }),
    route: inSession,
  }),
  /** Ingest stores the transcripts, so that a replay needs no call to a model. */
  'message.transcribed': fact({
    from: 'agent',
    schema: SessionRef.extend({ messageId: Id, seq: Count, transcripts: z.array(Transcript) }),
    route: inSession,
  }),
  'waits.changed': fact({
    from: 'agent',
    schema: SessionRef.extend({ changes: z.array(WaitChange) }),
    route: inSession,
  }),
  /** The whole of a session's hand-off after the input numbered `seq`. With no `handoff`, the agent has the session. */
  'handoff.changed': fact({
    from: 'agent',
    schema: SessionRef.extend({
      seq: Count,
      handoff: Handoff.optional(),
      /** Why it ended, when, and what it was until then. */
      ended: HandoffEnd.optional(),
      at: Count.optional(),
      was: Handoff.optional(),
    }),
    route: inSession,
  }),
  /** At a hand-back: its follow-up and the inputs that came while a person had the session, to be accepted anew. */
  'inputs.kept': fact({
    from: 'agent',
    schema: SessionRef.extend({ inputs: z.array(Input) }),
    route: inSession,
  }),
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
  /** From the agent to itself. It has its own lane, so that no turn waits for a summary. */
  'summary.due': fact({
    from: 'agent',
    schema: SessionRef.extend({ appVersion: Version.optional() }),
    route: (ref) => ({ ...inSession(ref), lane: keyOf('summary', sessionKey(ref)) }),
    isBackground: () => true,
  }),
  /** A session has finished, once for each time that it was in use. `session.finished` is any part of its archive. */
  'session.ended': fact({
    from: 'agent',
    schema: SessionRef.extend({ lastEventId: z.string(), at: Count }),
    route: inSession,
  }),
  'session.finished': fact({ from: 'agent', schema: SessionEvents, route: inSession }),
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
  'reindex.continued': fact({ from: 'memory', ...REINDEX }),
  'row.found': fact({
    isBulk: true,
    from: 'memory',
    schema: z.object({ owner: Owner, lane: z.string(), row: Count }),
    route: ({ owner, lane }) => ({ owner, lane }),
  }),
  /** From memory to itself: learn from the archive row that the fact `archivedBy` created. */
  'profile.due': fact({
    from: 'memory',
    schema: SessionRef.extend({ archivedBy: z.string() }),
    route: (ref) => ({ ...inSession(ref), lane: profileLane(ref) }),
  }),
  /** What one model call learned about a user, for ingest to store. */
  'profile.learned': fact({ from: 'memory', schema: ProfileRecord, route: inSubject }),
  /** A person's change to a profile, or any record that is sent again because memory lost it. */
  'profile.recorded': fact({ from: 'ingest', schema: ProfileRecord, route: inSubject }),
  /** Memory has deleted its archive of a session. The agent then deletes what it has of that archive. */
  'session.forgotten': fact({
    from: 'memory',
    schema: Forgotten,
    route: ({ owner, forgotten }) => ({ owner, lane: forgotten }),
  }),
  /** Another session of the user, whose key is `lane`, may have recalled passages of the forgotten one. */
  'redaction.due': fact({
    from: 'agent',
    schema: Forgotten.extend({ lane: z.string() }),
    route: ({ owner, lane }) => ({ owner, lane }),
  }),
  /** A document's version is its generation: the highest wins, and a null document is a deletion. */
  'document.changed': fact({
    from: 'ingest',
    schema: z.object({ app: Id, docId: Id, generation: Count, document: Document.nullable() }),
    route: ({ app, docId, generation }) => {
      const key = documentKey(app, docId);
      return { owner: { key, generation }, lane: key };
    },
  }),
  /** `scope` is what one search covers: a user's memory or an app's knowledge. */
  'passages.indexed': fact({
    from: 'memory',
    schema: z.object({
      owner: Owner,
      scope: z.string(),
      ...SessionIds.partial().shape,
      passages: z.array(z.object({ id: z.string(), text: z.string() })),
      isBulk: z.boolean().optional(),
    }),
    route: ({ owner, session }) => ({ owner, lane: owner.key, session }),
  }),
  /** It is kept after its session has expired, so it does not name the session. */
  'passages.removed': fact({
    from: 'memory',
    schema: z.object({ owner: Owner, passages: z.array(z.string()) }),
    route: ({ owner }) => ({ owner, lane: owner.key }),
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
  'ingest.measured': measuredBy('ingest'),
  'agent.measured': measuredBy('agent'),
  'memory.measured': measuredBy('memory'),
  'embedding.measured': measuredBy('embedding'),
  /** It comes again for the same month and budget if the reports service is rebuilt. */
  'budget.reached': fact({
    from: 'reports',
    schema: z.object({ app: Id, month: z.string(), spent: z.number(), monthly: z.number() }),
    route: ({ app }) => ({ owner: { key: appKey(app), generation: 0 }, lane: appKey(app) }),
  }),
  /** What a periodic job has found. It is never published: a service puts it straight into its own inbox. */
  'periodic.due': fact({
    schema: z.object({
      job: z.string(),
      owner: Owner,
      lane: z.string(),
      ...SessionIds.partial().shape,
      isBulk: z.boolean().optional(),
    }),
    route: ({ owner, lane, session }) => ({ owner, lane, session }),
    isBackground: () => true,
  }),
};

type Facts = typeof FACTS;
export type FactName = keyof Facts;
export type FactData<Name extends FactName> = z.infer<Facts[Name]['schema']>;
