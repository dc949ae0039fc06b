// The rows of waits. Whoever changes one first locks its session's order, so a wait ends once.
import { randomUUID } from 'node:crypto';
import {
  decodeJson,
  encodeJson,
  keyOf,
  Refusal,
  type SessionIds,
  sessionKey,
  type UserIds,
  userKey,
  type Wait,
} from '@recado/contracts';
import { type Sql, type Statement, sql, type Table } from '@recado/platform';

const MAX_OPEN_WAITS = 1_000;

export type Ending = 'approved' | 'refused' | 'answered' | 'due' | 'withdrawn';

export interface WaitRow {
  key: string;
  ids: SessionIds;
  kind: Wait['kind'];
  /** Becomes the id of the message that ends the wait. For an approval or a callback it is random, and cannot be guessed. */
  id: string;
  changedAt: number;
  dueAt: number;
  /** One of these two is set. */
  wait?: Wait;
  ended?: Ending;
}

export const waitKey = (ids: SessionIds, kind: Wait['kind'], name: string): string =>
  keyOf('wait', sessionKey(ids), kind, name);

export const isOpen: Statement = sql`wait is not null`;

/** One whose time has come is still open until the clock ends it, but can no longer be decided. */
export const isPendingApproval = (): Statement =>
  sql`kind = 'approval' and ${isOpen} and due_at > ${Date.now()}`;

export const isOwnApproval = (user: UserIds): Statement =>
  sql`owner = ${userKey(user)} and approver = 'user'`;

/** Whoever has a callback's id writes its result, so such an id is marked, to be kept from users. */
const CALLBACK_PREFIX = 'rcb_';
export const isCallbackId = (id: string): boolean => id.startsWith(CALLBACK_PREFIX);

const newId = (kind: Wait['kind']): string => (kind === 'callback' ? CALLBACK_PREFIX : '') + randomUUID();

/** `which` may end in an order and a limit. */
export async function findWaits(db: Sql, which: Statement): Promise<WaitRow[]> {
  const rows = await db.all<Omit<WaitRow, 'ids' | 'wait'> & SessionIds & { wait: string | null }>(sql`
    select key, app, user_id as user, session_id as session, kind, id, changed_at, due_at, wait, ended
    from ingest_waits where ${which}`);
  return rows.map(({ app, user, session, wait, ended, ...row }) => ({
    ...row,
    ids: { app, user, session },
    wait: wait ? (decodeJson(wait) as Wait) : undefined,
    ended: ended ?? undefined,
  }));
}

export const findWait = async (db: Sql, key: string): Promise<WaitRow | undefined> =>
  (await findWaits(db, sql`key = ${key}`))[0];

/**
 * Finds the trigger that this session knows by this name. It keeps its key if it runs in another session. A name that starts
 * with `user:` is shared by the user's sessions, unless it was stored as one session's, as release 0.2.0 did.
 */
export async function findTrigger(
  db: Sql,
  ids: SessionIds,
  name: string,
  lock?: 'lock',
): Promise<{ key: string; row?: WaitRow }> {
  const own = waitKey(ids, 'trigger', name);
  const key = name.startsWith('user:') ? keyOf('wait', userKey(ids), 'trigger', name) : own;
  const [row] = await findWaits(
    db,
    sql`key in (${own}, ${key}) order by key = ${own} desc ${lock ? sql`for update` : sql``}`,
  );
  return { key: row?.key ?? key, row };
}

/** Inserts or replaces a wait. Refuses if the session has too many open. */
export async function putWait(
  tx: Sql,
  { key, ids, kind, id = newId(kind), changedAt, dueAt, wait, ended }: Omit<WaitRow, 'id'> & { id?: string },
): Promise<string> {
  const session = sessionKey(ids);
  if (wait) {
    const { count } = await tx.one<{ count: number }>(
      sql`select count(*) from ingest_waits where session = ${session} and ${isOpen} and key <> ${key}`,
    );
    if (count >= MAX_OPEN_WAITS)
      throw new Refusal(
        'too-many-waits',
        `A session may have ${MAX_OPEN_WAITS} approvals, callbacks and triggers open.`,
      );
  }
  const whose = { owner: userKey(ids), session, app: ids.app, userId: ids.user, sessionId: ids.session };
  const row = {
    key,
    ...whose,
    kind,
    id,
    changedAt,
    dueAt,
    wait: wait ? encodeJson(wait) : null,
    ended: ended ?? null,
    approver: wait?.kind === 'approval' ? wait.approver : null,
  };
  await tx.insert('ingest_waits', [row], {
    key: 'key',
    set: sql`session = excluded.session, session_id = excluded.session_id, id = excluded.id, changed_at = excluded.changed_at,
      due_at = excluded.due_at, wait = excluded.wait, ended = excluded.ended`,
  });
  return id;
}

/** Clears the wait's content. The row stays, so that a repeated answer is recognised and a replay does not reopen it. */
export async function markEnded(tx: Sql, key: string, ended: Ending): Promise<void> {
  await tx.run(sql`update ingest_waits set wait = null, ended = ${ended} where key = ${key} and ${isOpen}`);
}

export const waitsTable: Table = {
  name: 'ingest_waits',
  belongsTo: 'session',
  app: 'app',
  keepWhile: isOpen,
  // The rows stay, so that a replay sets no trigger again.
  onDelete: { set: () => sql`wait = null, ended = 'withdrawn', changed_at = ${Date.now()}`, where: isOpen },
  export: {
    as: 'waits',
    columns: sql`session_id, due_at, wait`,
    where: isOpen,
    orderBy: sql`due_at, key`,
    toItem: ({ sessionId, dueAt, wait }: { sessionId: string; dueAt: number; wait: string | null }) =>
      wait ? { sessionId, dueAt: new Date(dueAt).toISOString(), ...(decodeJson(wait) as Wait) } : undefined,
  },
};
