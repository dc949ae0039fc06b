// A profile is never stored as such. It follows from the records of a journal, in whatever order they came.
import { z } from 'zod';
import { Count, Id, keyOf, Owner, type UserIds, userKey } from './ids.ts';

export const MAX_ENTRY_CHARS = 500;
/** Of one user: the current entries that a model may make, and those that people may write. */
export const MAX_ENTRIES = 200;

export const EntryText = z
  .string()
  .max(MAX_ENTRY_CHARS)
  .regex(/[^\s\p{Cc}\p{Cf}]/u, 'must not be blank');

export const ProfileEntry = z.object({
  id: z.string(),
  text: z.string(),
  source: z
    .enum(['user', 'tool', 'person'])
    .describe("Quoted from the user or from a tool's result, or written by a person"),
  quote: z.string().optional(),
  sessionId: z.string().optional(),
  eventId: z.string().optional(),
  since: z.string().describe('ISO 8601: when it was said or written'),
  until: z.string().optional().describe('ISO 8601: when it ended'),
});
export type ProfileEntry = z.infer<typeof ProfileEntry>;

export const Profile = z.object({ entries: z.array(ProfileEntry) });
export type Profile = z.infer<typeof Profile>;

/** What a model proposed and a quotation bears out. With no `entry`, it only ends others. */
export const Finding = z.object({
  entry: z.object({ id: z.string(), text: z.string() }).optional(),
  /** The entries that cannot be true together with it. */
  contradicts: z.array(z.string()),
  source: z.enum(['user', 'tool']),
  quote: z.string(),
  eventId: z.string(),
  saidAt: z.number(),
});
export type Finding = z.infer<typeof Finding>;

const Journalled = z.object({
  id: z.string(),
  owner: Owner,
  app: Id,
  /** The key of its session or entry. */
  subject: z.string(),
  at: Count,
});

export const ProfileRecord = z.discriminatedUnion('kind', [
  /** One model call. `at` is when its events were told to memory. */
  Journalled.extend({
    kind: z.literal('lesson'),
    session: Id,
    model: z.string(),
    findings: z.array(Finding),
  }),
  Journalled.extend({ kind: z.literal('edit'), entry: Id, text: z.string() }),
  // These two remove their subject's earlier records. They outlast retention, and so hold no id or text of the user's.
  Journalled.extend({ kind: z.literal('deletion'), removes: z.literal(true) }),
  Journalled.extend({ kind: z.literal('forgetting'), removes: z.literal(true) }),
]);
export type ProfileRecord = z.infer<typeof ProfileRecord>;

export const entryKey = (owner: string, entry: string): string => keyOf('entry', owner, entry);

/** Models learn of a user one finish at a time, in a lane that holds back no archiving. */
export const profileLane = (user: UserIds): string => keyOf('profile', userKey(user));
