import { z } from 'zod';
import { Event, ImportedHead } from '../adk.ts';
import { Count, Id, SessionRef, UserRef } from '../ids.ts';

export const ARCHIVE_QUERIES = {
  /** Every session that memory holds of a user, each with its rows in order. */
  'archive.list': {
    to: 'memory',
    ask: UserRef,
    answer: z.array(z.object({ session: Id, rows: z.array(Count) })),
  },
  'archive.read': { to: 'memory', ask: UserRef.extend({ row: Count }), answer: z.array(Event) },
  'archive.head': { to: 'memory', ask: SessionRef, answer: ImportedHead },
} as const;
