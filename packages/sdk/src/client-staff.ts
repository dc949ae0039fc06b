// The client's part for the staff and the audit trail.
import { appPath, segment } from './client-paths.ts';

export interface StaffDetails {
  name: string;
  role: 'staff' | 'manager' | 'admin';
  /** Needed below admin. An admin has every app. */
  apps?: string[];
  /** Lets them sign in through OIDC. */
  email?: string;
}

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
  list(): Promise<(StaffDetails & { id: string; apps: string[] })[]>;
  /** Adds or replaces a person. The token is given only this once, and their earlier one ends. */
  invite(id: string, details: StaffDetails): Promise<{ token: string }>;
  /** Their token, sign-ins and open streams end at once. */
  remove(id: string): Promise<void>;
}

export interface Requests {
  json<Answer>(
    method: string,
    path: string,
    body?: unknown,
    options?: { signal?: AbortSignal },
  ): Promise<Answer>;
  pages(path: string): AsyncIterable<Response>;
}

type Listed = { staff: Awaited<ReturnType<StaffClient['list']>> };

export const staffClient = (client: Requests): StaffClient => ({
  list: async () => (await client.json<Listed>('GET', '/v1/admin/staff')).staff,
  invite: async (id, details) => client.json('PUT', `/v1/admin/staff/${segment(id)}`, details),
  remove: async (id) => client.json('DELETE', `/v1/admin/staff/${segment(id)}`),
});

export async function* auditEntries(
  client: Requests,
  { app, ...filter }: AuditFilter,
): AsyncGenerator<AuditEntry> {
  const query = new URLSearchParams(Object.entries(filter).filter(([, value]) => value !== undefined));
  for await (const page of client.pages(`${app === undefined ? '/v1/admin' : appPath(app)}/audit?${query}`))
    yield* ((await page.json()) as { entries: AuditEntry[] }).entries;
}
