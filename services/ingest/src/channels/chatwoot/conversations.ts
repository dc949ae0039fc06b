import { keyOf, messageKey, type SessionIds, type UserIds, userKey } from '@recado/contracts';
import { type ServiceContext, type Sql, sql } from '@recado/platform';
import { acceptControl, acceptIn } from '../../inputs/accept.ts';
import { findMessage } from '../../inputs/messages.ts';
import { deliveryKey, markReceived } from '../redelivery.ts';
import {
  afterNews,
  type Change,
  type Custody,
  isForTheLog,
  isWithBot,
  type News,
  UNHEARD_OF,
} from './custody.ts';
import type { Said } from './events.ts';

export interface Conversation extends UserIds {
  account: number;
  id: number;
}

const conversationKey = (conversation: Conversation): string =>
  keyOf('chatwoot', userKey(conversation), conversation.id);

export const chatOf = ({ account, id }: Conversation): string => `chatwoot:${account}:${id}`;

export const sessionOf = (conversation: Conversation, { round }: Custody): SessionIds => ({
  app: conversation.app,
  user: conversation.user,
  session: `${chatOf(conversation)}:${round}`,
});

export async function readCustody(db: Sql, conversation: Conversation): Promise<Custody> {
  const row = await db.first<{ custody: string }>(
    sql`select custody from ingest_conversations where key = ${conversationKey(conversation)}`,
  );
  return row ? JSON.parse(row.custody) : UNHEARD_OF;
}

/** Commits the news together with its report to the session, and with what was `said` if a person has the conversation. */
export function recordNews(
  context: ServiceContext,
  conversation: Conversation,
  news: News,
  said?: Said,
): Promise<Change> {
  const [key, owner] = [conversationKey(conversation), userKey(conversation)];
  return context.store.writeAsPresent(owner, async (tx, generation) => {
    const row = await tx.one<{ custody: string }>(sql`
      insert into ingest_conversations (key, owner, app, custody, used_at)
      values (${key}, ${owner}, ${conversation.app}, ${JSON.stringify(UNHEARD_OF)}, ${Date.now()})
      on conflict (key) do update set used_at = excluded.used_at
      returning custody`);
    const before: Custody = JSON.parse(row.custody);
    const change = afterNews(before, news);
    const { custody, report } = change;
    const session = sessionOf(conversation, before);
    // What was kept during the hand-off would otherwise wait for ever.
    if (report === 'finish' && !isWithBot(before)) await acceptControl(tx, session, generation, 'handback');
    if (report) await acceptControl(tx, session, generation, report);

    if (
      said &&
      isForTheLog(custody, Number(said.messageId)) &&
      !(await findMessage(tx, messageKey(session, said.messageId)))
    ) {
      custody.lastMessage = Math.max(custody.lastMessage, Number(said.messageId));
      // The conversation may never have been the bot's.
      if (report !== 'handoff') await acceptControl(tx, session, generation, 'handoff');
      await acceptIn(tx, context, session, said, undefined);
      await markReceived(tx, deliveryKey(session.app, chatOf(conversation), said.messageId));
    }
    await tx.run(
      sql`update ingest_conversations set custody = ${JSON.stringify(custody)} where key = ${key}`,
    );
    return change;
  });
}
