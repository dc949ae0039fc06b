// The parts that facts of more than one service have.

import { z } from 'zod';
import { Event } from '../adk.ts';
import { Count, keyOf, Owner, SessionRef } from '../ids.ts';
import type { ProfileRecord } from '../profile.ts';
import type { Route } from './define.ts';

/** A run of a session's events. `firstSeq` is the place of the first one in the session's log. */
export const SessionEvents = SessionRef.extend({ firstSeq: z.int().positive(), events: z.array(Event) });

export const inSubject = ({ owner, subject }: ProfileRecord): Route => ({ owner, lane: subject });

export const REINDEX = {
  schema: z.object({ from: Count }),
  route: (): Route => ({ owner: { key: keyOf('reindex'), generation: 0 }, lane: keyOf('reindex') }),
};

/** The session is named by its key, since these facts outlive it. `at` is when its forgetting was asked for. */
export const Forgotten = z.object({ owner: Owner, forgotten: z.string(), at: Count });
