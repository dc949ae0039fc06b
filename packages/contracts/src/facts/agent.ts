import { z } from 'zod';
import { Handoff, HandoffEnd } from '../handoffs.ts';
import { Count, Id, keyOf, SessionRef, sessionKey, Version } from '../ids.ts';
import { Input, Screening, Transcript } from '../inputs.ts';
import { Outcome } from '../outcome.ts';
import { UnmetQuestion } from '../questions.ts';
import { WaitChange } from '../waits.ts';
import { fact, inSession } from './define.ts';
import { Forgotten, SessionEvents } from './shared.ts';

/** All the text that a turn has written to the user so far. It is cumulative, since facts may arrive out of order. */
const Written = z.array(z.string());

export const AGENT_FACTS = {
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
  /** Another session of the user, whose key is `lane`, may have recalled passages of the forgotten one. */
  'redaction.due': fact({
    from: 'agent',
    schema: Forgotten.extend({ lane: z.string() }),
    route: ({ owner, lane }) => ({ owner, lane }),
  }),
};
