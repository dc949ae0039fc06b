import { z } from 'zod';
import { AnyObject, Content, Event, Session } from '../adk.ts';
import { Deleted } from '../facts/index.ts';
import { Count, Id, SessionIds, SessionRef, UserRef } from '../ids.ts';

export const SESSION_QUERIES = {
  /** Up to `limit` events, as many as fit in `maxBytes`. `leftOut` has the size of the others, and of the first of them. */
  'session.read': {
    to: 'agent',
    ask: SessionRef.extend({
      after: Count,
      limit: z.int().positive(),
      maxBytes: Count,
      omitsState: z.boolean().optional(),
    }),
    answer: z
      .object({
        session: Session,
        /** A session that is deleted and then used again has another. Releases up to 0.2.0 did not give it. */
        logId: z.string().optional(),
        lastSeq: Count,
        leftOut: z.object({ bytes: Count, firstBytes: Count }),
      })
      .nullable(),
  },
  /** How many events each of these sessions has. */
  'session.lengths': { to: 'agent', ask: z.object({ keys: z.array(z.string()) }), answer: z.array(Count) },
  'session.list': {
    to: 'agent',
    ask: UserRef.extend({ after: Count, limit: z.int().positive() }),
    answer: z.object({ sessions: z.array(Session), next: Count.optional() }),
  },
  /** The sessions of all the app's users. The caller drops those of a generation that was erased. */
  'session.listAll': {
    to: 'agent',
    ask: z.object({ app: Id, after: Count, limit: z.int().positive() }),
    answer: z.object({ sessions: z.array(Session.extend({ generation: Count })), next: Count.optional() }),
  },
  /** The prompt of the model call that wrote an event, without attachments' bytes. Null if no model call wrote it. */
  'prompt.shown': {
    to: 'agent',
    ask: SessionIds.extend({ eventId: z.string() }),
    answer: z
      .object({
        model: z.string(),
        /** Absent if a function built the instruction from a state that had `temp:` names. */
        instruction: z.string().optional(),
        tools: z.array(z.object({ name: z.string(), description: z.string(), parameters: AnyObject })),
        toolsOff: z.boolean(),
        contents: z.array(Content),
      })
      .nullable(),
  },
  'user.state': { to: 'agent', ask: UserRef, answer: z.object({ state: AnyObject }) },
  'session.create': {
    to: 'agent',
    ask: SessionRef.extend({ state: AnyObject, events: z.array(Event).optional() }),
    answer: z.object({ created: z.boolean() }),
  },
  /** The agent is done with the session's inputs up to `doneSeq`. */
  'session.delete': {
    to: 'agent',
    ask: SessionRef,
    answer: z.object({ deleted: Deleted.optional(), doneSeq: Count }),
  },
  'session.append': {
    to: 'agent',
    ask: SessionRef.extend({ event: Event, after: Count }),
    answer: z.object({ seq: Count }),
  },
} as const;
