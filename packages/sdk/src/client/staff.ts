// The client's part for the staff and the audit trail.
import type { Http } from './http.ts';
import { appPath, segment, withQuery } from './paths.ts';

export interface StaffDetails {
  name: string;
  role: 'staff' | 'manager' | 'admin';
  /** Needed below admin. An admin has every app. */
  apps?: string[];
  /** Lets them sign in through OIDC. */
  email?: string;
}

type StaffMember = StaffDetails & { id: string; apps: string[] };

export interface AuditEntry {
  /** ISO 8601. */
  at: string;
  /** A person's name, or which key was used. */
  by: string;
  staffId?: string;
  action: string;
  app?: string;
  /** This and `sessionId` are left out once the user is erased. */
  userId?: string;
  sessionId?: string;
  target?: string;
}

/** Without `app` it needs the admin key, or an admin's token. `user` needs `app`. */
export type AuditFilter = Partial<Record<'app' | 'user' | 'staffId' | 'action', string>>;

/** These need the admin key, or an admin's token. */
export interface StaffClient {
  list(): Promise<StaffMember[]>;
  /** Adds or replaces a person. The token is given only this once, and their earlier one ends. */
  invite(id: string, details: StaffDetails): Promise<{ token: string }>;
  /** Their token, sign-ins and open streams end at once. */
  remove(id: string): Promise<void>;
}

const STAFF = '/v1/admin/staff';

export const staffClient = (http: Http): StaffClient => ({
  list: async () => (await http.get<{ staff: StaffMember[] }>(STAFF)).staff,
  invite: async (id, details) => http.json('PUT', `${STAFF}/${segment(id)}`, details),
  remove: async (id) => http.change('DELETE', `${STAFF}/${segment(id)}`),
});

export async function* auditEntries(http: Http, { app, ...filter }: AuditFilter): AsyncGenerator<AuditEntry> {
  const owner = app === undefined ? '/v1/admin' : appPath(app);
  yield* http.items(withQuery(`${owner}/audit`, filter), 'entries');
}
