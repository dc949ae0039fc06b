// A temporary chat is a session that is deleted soon after its last message. The agent never archives it.
import {
  keyOf,
  Refusal,
  type SessionIds,
  subjectOf,
  TEMPORARY_SESSION,
  type UserIds,
  userKey,
} from '@recado/contracts';
import {
  type Apps,
  type PeriodicJob,
  RetryLater,
  type ServiceContext,
  type Sql,
  type Statement,
  sql,
} from '@recado/platform';
import { isOpen } from '../waits/store.ts';
import { deleteSession } from './sessions.ts';

/** An app's `idleSeconds` can only shorten this. */
const KEPT_SECONDS = 300;
const RETRY_MS = 5_000;

/** A client gives every temporary chat of a browser tab the same id, so their sessions are numbered. */
export async function temporarySessions(
  db: Sql,
  user: UserIds,
  chatId: string,
): Promise<{ latest: SessionIds; next: SessionIds }> {
  const prefix = `${TEMPORARY_SESSION}${keyOf(chatId)}:`;
  const row = await db.first<{ sessionId: string }>(sql`
    select session_id from ingest_sequences where owner = ${userKey(user)} and session_id like ${`${prefix}%`}
    order by length(session_id) desc, session_id desc limit 1`);
  const last = Number(row?.sessionId.slice(prefix.length) ?? 0);
  const numbered = (number: number): SessionIds => ({ ...user, session: `${prefix}${number}` });
  return { latest: numbered(last), next: numbered(last + 1) };
}

const IS_TEMPORARY = sql`session_id like ${sql.lit(`${TEMPORARY_SESSION}%`)} and used_at is not null`;

/** For the chats of these apps. A chat stays while it has a message to answer, or an approval, a callback or a trigger that is still open. */
function isOver(apps: Apps, names: string[]): Statement {
  const idleFor = (seconds: number): Statement => sql`used_at <= ${Math.floor(Date.now() - seconds * 1000)}`;
  const sooner = names.flatMap((app) => {
    const { idleSeconds = KEPT_SECONDS } = apps.get(app) ?? {};
    return idleSeconds < KEPT_SECONDS ? [sql`app = ${app} and ${idleFor(idleSeconds)}`] : [];
  });
  return sql`${IS_TEMPORARY}
    and (${sql.join([idleFor(KEPT_SECONDS), ...sooner], ' or ')})
    and not exists (select 1 from ingest_messages where session = ingest_sequences.session and outcome is null)
    and not exists (select 1 from ingest_waits where session = ingest_sequences.session and ${isOpen})`;
}

export function temporaryChatsJob(context: ServiceContext): PeriodicJob {
  const { apps } = context;
  return {
    async find(db, notYetFound) {
      const open = await db.all<{ app: string }>(
        sql`select distinct app from ingest_sequences where ${IS_TEMPORARY}`,
      );
      if (open.length === 0) return [];
      return db.all(sql`
        select owner, session as lane, app, session_id as session from ingest_sequences
        where ${isOver(
          apps,
          open.map(({ app }) => app),
        )} and ${notYetFound(sql`ingest_sequences.session`)}`);
    },

    async run(task) {
      const { lane } = task.data;
      const chat = await context.db.first<{ usedAt: number; subject: string | null }>(sql`
        select used_at, (select subject from ingest_messages where session = ${lane} limit 1) as subject
        from ingest_sequences where session = ${lane} and ${isOver(apps, [task.data.app ?? ''])}`);
      if (!chat) return;
      if (chat.subject) {
        const { app, user, session } = subjectOf(chat.subject) as SessionIds;
        await deleteSession(context, { app, user, session }).catch((error: unknown) => {
          // The agent is away, or another turn has just begun.
          throw error instanceof Refusal ? new RetryLater(error.message, RETRY_MS) : error;
        });
      }
      // The row stays, with no words in it, so that the tab's next chat gets the next number.
      await task.complete((tx) =>
        tx.write(
          sql`update ingest_sequences set used_at = null where session = ${lane} and used_at = ${chat.usedAt}`,
        ),
      );
    },
  };
}
