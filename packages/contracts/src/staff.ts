// The people who work in Recado, what each may open, and the record of what they did.
import { z } from 'zod';
import { Count, Id } from './ids.ts';

/** Each role has all that those before it have. */
export const Role = z.enum(['staff', 'manager', 'admin']);
export type Role = z.infer<typeof Role>;

const MAX_APPS = 1_000;

export const StaffDetails = z.object({
  name: z.string().trim().pipe(Id).describe('Shown with their replies and decisions, and in the audit trail'),
  role: Role,
  apps: z.array(Id).max(MAX_APPS).default([]).describe('The apps that they work in. An admin has every app'),
  email: z.email().max(254).toLowerCase().optional().describe('Lets them sign in through OIDC'),
});

export const StaffMember = StaffDetails.extend({ id: Id });
export type StaffMember = z.infer<typeof StaffMember>;

/** Who is signed in. Whoever uses the admin key has no `id`. */
export type Person = Omit<StaffMember, 'id'> & { id?: string };

export const hasRole = ({ role }: Person, least: Role): boolean =>
  Role.options.indexOf(role) >= Role.options.indexOf(least);

/** The apps that a person's lists are limited to, or undefined for all. */
export const appsOf = ({ role, apps }: Person): string[] | undefined => (role === 'admin' ? undefined : apps);

/** In a query that lists across apps. Without `apps` it covers them all. */
export const OfApps = z.object({ apps: z.array(z.string()).optional() });

export const STAFF_TOKEN_PREFIX = 'rcs_';
export const SIGNED_IN_MS = 12 * 3_600_000;

/** Such as `user.erased`. */
export type AuditAction = `${string}.${string}`;

export const NewAuditEntry = z.object({
  /** Makes a second try at writing it harmless. */
  id: z.guid(),
  at: Count,
  by: z.string(),
  staffId: z.string().optional(),
  action: z.string(),
  app: z.string().optional(),
  user: z.string().optional(),
  session: z.string().optional(),
  /** What else was acted on, such as a document. It outlives an erasure, so it must not identify a user. */
  target: z.string().optional(),
});
export type NewAuditEntry = z.infer<typeof NewAuditEntry>;

export const AuditEntry = z.object({
  at: z.string(),
  by: z.string().describe("A person's name, or which key was used"),
  staffId: z.string().optional(),
  action: z.string(),
  app: z.string().optional(),
  userId: z.string().optional().describe('Left out once the user is erased'),
  sessionId: z.string().optional(),
  target: z.string().optional().describe('The document, member of staff or queue that was acted on'),
});
export type AuditEntry = z.infer<typeof AuditEntry>;

export const AuditFilter = z.object({
  app: Id.optional(),
  user: Id.optional().describe('Finds the entries of an erased user too'),
  staffId: Id.optional(),
  action: Id.optional(),
});
export type AuditFilter = z.infer<typeof AuditFilter>;
