import { keyOf, type SessionIds, type UserIds, userKey } from '@recado/contracts';
import { type ServiceContext, type Sql, sql } from '@recado/platform';
import { acceptControl } from '../../inputs/accept.ts';
import { afterNews, type Change, type Custody, type News, UNHEARD_OF } from './custody.ts';

export interface Conversation extends UserIds {
  account: number;
  id: number;
}

const conversationKey = (conversation: Conversation): string =>
  keyOf('chatwoot', userKey(conversation), conversation.id);

export const sessionOf = ({ app, user, account, id }: Conversation, { round }: Custody): SessionIds => ({
  app,
  user,
  session: `chatwoot:${account}:${id}:${round}`,
});

export async function readCustody(db: Sql, conversation: Conversation): Promise<Custody> {
  const row = await db.first<{ custody: string }>(
    sql`select custody from ingest_conversations where key = ${conversationKey(conversation)}`,
  );
  return row ? JSON.parse(row.custody) : UNHEARD_OF;
}

/** Commits the news together with its report to the session. */
export function recordNews(
  { store }: ServiceContext,
  conversation: Conversation,
  news: News,
): Promise<Change> {
  const [key, owner] = [conversationKey(conversation), userKey(conversation)];
  return store.writeAsPresent(owner, async (tx, generation) => {
    const row = await tx.one<{ custody: string }>(sql`
      insert into ingest_conversations (key, owner, app, custody, used_at)
      values (${key}, ${owner}, ${conversation.app}, ${JSON.stringify(UNHEARD_OF)}, ${Date.now()})
      on conflict (key) do update set used_at = excluded.used_at
      returning custody`);
    const before: Custody = JSON.parse(row.custody);
    const change = afterNews(before, news);
    await tx.run(
      sql`update ingest_conversations set custody = ${JSON.stringify(change.custody)} where key = ${key}`,
    );
    if (change.report) await acceptControl(tx, sessionOf(conversation, before), generation, change.report);
    return change;
  });
}
