import { hash } from 'node:crypto';
import { z } from 'zod';

export const SERVICES = ['ingest', 'agent', 'memory', 'embedding', 'reports'] as const;
export type ServiceName = (typeof SERVICES)[number];

/** A deployment may do without these. Until one has run, nothing waits for it or misses it. */
export const OPTIONAL_SERVICES: ServiceName[] = ['reports'];
export const REQUIRED_SERVICES: ServiceName[] = SERVICES.filter((name) => !OPTIONAL_SERVICES.includes(name));

/** The services that hold more of a user than can be derived. An export needs each of them to answer. */
export const EXPORTING_SERVICES: ServiceName[] = ['ingest', 'agent', 'memory'];

const MAX_ID_CHARS = 255;

export const Id = z
  .string()
  .refine((id) => id !== '' && [...id].length <= MAX_ID_CHARS, `must have 1 to ${MAX_ID_CHARS} characters`)
  .refine((id) => id !== '.' && id !== '..', 'must not be "." or ".."')
  .refine((id) => !/\p{Cc}/u.test(id), 'must not hold control characters')
  .refine((id) => id.isWellFormed(), 'must be well-formed Unicode')
  .meta({ minLength: 1, maxLength: MAX_ID_CHARS });

export const Count = z.int().nonnegative();

/** Of an app that is made from a template. An app of the config has none. */
export const Version = z
  .int()
  .positive()
  .max(2 ** 31 - 1);

export const UserIds = z.object({ app: Id, user: Id });
export type UserIds = z.infer<typeof UserIds>;

export const SessionIds = UserIds.extend({ session: Id });
export type SessionIds = z.infer<typeof SessionIds>;

/** What the id of a temporary chat's session begins with. The agent never archives one, and ingest deletes it. */
export const TEMPORARY_SESSION = 'recado:temporary:';

/** A user of an app, as of a generation. Erasing the user raises the generation. */
export const UserRef = UserIds.extend({ generation: Count });
export type UserRef = z.infer<typeof UserRef>;

export const SessionRef = UserRef.extend({ session: Id });
export type SessionRef = z.infer<typeof SessionRef>;

/** Whose data a row is: a user's or a knowledge document's. Rows of an older generation are deleted. */
export const Owner = z.object({ key: z.string(), generation: Count });
export type Owner = z.infer<typeof Owner>;

/** A fixed-width key for any parts. Keys are stored, so this function must never change. */
export function keyOf(...parts: (string | number)[]): string {
  return hash('sha256', JSON.stringify(parts)).slice(0, 32);
}

export const appKey = (app: string): string => keyOf('app', app);
export const userKey = ({ app, user }: UserIds): string => keyOf('user', app, user);
export const sessionKey = ({ app, user, session }: SessionIds): string =>
  keyOf('session', app, user, session);
export const messageKey = (ids: SessionIds, id: string): string => keyOf('message', sessionKey(ids), id);
export const documentKey = (app: string, docId: string): string => keyOf('document', app, docId);

export const ownerOf = (ref: UserRef): Owner => ({ key: userKey(ref), generation: ref.generation });
