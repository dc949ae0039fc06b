import { type SessionRef, sessionKey, userKey } from '@recado/contracts';
import { type Later, readNow, type Sql, type Statement, sql } from '@recado/platform';

export interface SessionRow {
  key: string;
  number: number;
  app: string;
  userId: string;
  sessionId: string;
  generation: number;
  lastSeq: number;
  tokens: number;
  archivedSeq: number;
  archivedTokens: number;
  turnId: string | null;
  turnSeq: number | null;
  /** JSON, while a person has the session. `handoffOf` reads it. */
  handoff: string | null;
  /** JSON, from a user's message until the session finishes. `openConversation` reads it. */
  conversation: string | null;
  cancelledUpTo: number;
  trace: string | null;
  idleAt: number | null;
  updatedAt: number;
}

/** Named, because a prepared `select *` fails when a later release adds a column. */
export const SESSION_COLUMNS: Statement = sql`key, number, app, user_id, session_id, generation, last_seq, tokens,
  archived_seq, archived_tokens, turn_id, turn_seq, handoff, conversation, cancelled_up_to, trace, idle_at, updated_at`;

/** The columns that a periodic job needs of a session. */
export const AS_FOUND: Statement = sql`owner, key as lane, app, user_id as user, session_id as session`;

export const refOf = ({ app, userId, sessionId, generation }: SessionRow): SessionRef => ({
  app,
  user: userId,
  session: sessionId,
  generation,
});

export async function readSession(db: Sql, key: string): Promise<Later<SessionRow | undefined>> {
  const rows = await db.later<SessionRow>(
    sql`select ${SESSION_COLUMNS} from agent_sessions where key = ${key}`,
  );
  return async () => (await rows())[0];
}

export const findSession = (db: Sql, key: string): Promise<SessionRow | undefined> =>
  readNow(readSession(db, key));

export function lockSession(tx: Sql, key: string): Promise<SessionRow | undefined> {
  return tx.first(sql`select ${SESSION_COLUMNS} from agent_sessions where key = ${key} for update`);
}

/** Returns the new session, or nothing if it already exists. */
export const createSession = (tx: Sql, ref: SessionRef): Promise<SessionRow | undefined> =>
  tx.first(creation(ref));

const creation = (ref: SessionRef): Statement => sql`
  insert into agent_sessions (key, owner, app, user_id, session_id, generation, updated_at)
  values (${sessionKey(ref)}, ${userKey(ref)}, ${ref.app}, ${ref.user}, ${ref.session}, ${ref.generation}, ${Date.now()})
  on conflict (key) do nothing
  returning ${SESSION_COLUMNS}`;

export class SessionChanged extends Error {}

/** Locks the session, or creates it if none was read. The transaction fails if its log has changed since that read. */
export function holdAsRead(tx: Sql, ref: SessionRef, read: SessionRow | undefined): Promise<void> {
  const unchanged = sql`
    select 1 from agent_sessions
    where key = ${sessionKey(ref)} and number = ${read?.number} and last_seq = ${read?.lastSeq} for update`;
  return tx.require(read ? unchanged : creation(ref), SessionChanged);
}

export async function lockOrCreateSession(tx: Sql, ref: SessionRef): Promise<SessionRow> {
  return (
    (await lockSession(tx, sessionKey(ref))) ?? (await createSession(tx, ref)) ?? lockOrCreateSession(tx, ref)
  );
}

export function listSessions(
  db: Sql,
  of: { owner: string } | { app: string },
  after: number,
  limit: number,
): Promise<SessionRow[]> {
  const whose = 'owner' in of ? sql`owner = ${of.owner}` : sql`app = ${of.app}`;
  return db.all(sql`
    select ${SESSION_COLUMNS} from agent_sessions where ${whose} and number > ${after} order by number limit ${limit}`);
}

export async function cancelInputs(tx: Sql, ref: SessionRef, upToSeq: number): Promise<void> {
  const { key } = await lockOrCreateSession(tx, ref);
  await tx.run(
    sql`update agent_sessions set cancelled_up_to = greatest(cancelled_up_to, ${upToSeq}) where key = ${key}`,
  );
}
