// Ingest keeps the staff, their sign-ins and the audit trail. The dashboard has no database, so it asks.
import { z } from 'zod';
import { Count, Id } from '../ids.ts';
import { AuditEntry, AuditFilter, NewAuditEntry, StaffMember } from '../staff.ts';
import { Nothing } from './nothing.ts';

const Token = z.object({ token: z.string() });
const Cookie = z.object({ cookie: z.string() });

export const STAFF_QUERIES = {
  'staff.list': { to: 'ingest', ask: Nothing, answer: z.array(StaffMember) },
  /** Adds a person, or replaces one and their token. */
  'staff.invite': { to: 'ingest', ask: StaffMember, answer: Token },
  /** Changes a person, who keeps their token and stays signed in. */
  'staff.change': { to: 'ingest', ask: StaffMember, answer: Nothing },
  'staff.remove': { to: 'ingest', ask: z.object({ id: Id }), answer: Nothing },
  'staff.identify': { to: 'ingest', ask: z.union([Token, Cookie]), answer: StaffMember.nullable() },
  /** The asker vouches for an email. */
  'staff.signIn': {
    to: 'ingest',
    ask: z.union([Token, z.object({ email: z.string() })]),
    answer: Cookie.extend({ person: StaffMember }).nullable(),
  },
  'staff.signOut': { to: 'ingest', ask: Cookie, answer: Nothing },
  /** The admin key's cookie is signed and not stored, so it is its end that is stored. */
  'admin.signOut': { to: 'ingest', ask: Cookie, answer: Nothing },
  'admin.isSignedOut': { to: 'ingest', ask: Cookie, answer: z.boolean() },

  'audit.record': { to: 'ingest', ask: NewAuditEntry, answer: Nothing },
  /** Newest first. `before` is the `next` of the previous page. */
  'audit.find': {
    to: 'ingest',
    ask: AuditFilter.extend({ since: Count.optional(), before: Count.optional(), limit: z.int().positive() }),
    answer: z.object({ entries: z.array(AuditEntry), next: Count.optional() }),
  },
} as const;
