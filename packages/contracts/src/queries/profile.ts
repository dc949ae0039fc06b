import { z } from 'zod';
import { Id, SessionIds, SessionRef, UserIds, UserRef } from '../ids.ts';
import { EntryText, Profile, ProfileRecord } from '../profile.ts';
import { Nothing } from './nothing.ts';

export const PROFILE_QUERIES = {
  'profile.read': { to: 'memory', ask: UserRef.extend({ history: z.boolean() }), answer: Profile },
  /** Ingest's records of one session, which a memory that was lost or restored may lack. */
  'profile.records': { to: 'ingest', ask: SessionRef, answer: z.array(ProfileRecord) },
  /** For the dashboard. A null text deletes the entry. */
  'profile.edit': {
    to: 'ingest',
    ask: UserIds.extend({ id: Id, text: EntryText.nullable() }),
    answer: Nothing,
  },
  'session.forget': { to: 'ingest', ask: SessionIds, answer: Nothing },
} as const;
