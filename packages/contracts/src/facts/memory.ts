import { z } from 'zod';
import { Count, Owner, SessionIds, SessionRef } from '../ids.ts';
import { ProfileRecord, profileLane } from '../profile.ts';
import { fact, inSession } from './define.ts';
import { Forgotten, inSubject, REINDEX } from './shared.ts';

export const MEMORY_FACTS = {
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
  /** Memory has deleted its archive of a session. The agent then deletes what it has of that archive. */
  'session.forgotten': fact({
    from: 'memory',
    schema: Forgotten,
    route: ({ owner, forgotten }) => ({ owner, lane: forgotten }),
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
};
