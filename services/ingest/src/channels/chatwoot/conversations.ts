import { keyOf, type SessionIds, type UserIds, userKey } from '@recado/contracts';
import { type ServiceContext, type Sql, sql } from '@recado/platform';
import { acceptControl, acceptIn } from '../../inputs/accept.ts';
import { findMessage } from '../../inputs/messages.ts';
import type { Said } from './events.ts';
import {
  applyUpdate,
  type Change,
  type ConversationState,
  INITIAL_STATE,
  isForTheLog,
  isWithBot,
  type StatusUpdate,
} from './state.ts';

export interface Conversation extends UserIds {
  account: number;
  id: number;
}

const conversationKey = (conversation: Conversation): string =>
  keyOf('chatwoot', userKey(conversation), conversation.id);

export const chatId = ({ account, id }: Conversation): string => `chatwoot:${account}:${id}`;

export const currentSession = (conversation: Conversation, { round }: ConversationState): SessionIds => ({
  app: conversation.app,
  user: conversation.user,
  session: `${chatId(conversation)}:${round}`,
});

export async function readState(db: Sql, conversation: Conversation): Promise<ConversationState> {
  const row = await db.first<{ custody: string }>(
    sql`select custody from ingest_conversations where key = ${conversationKey(conversation)}`,
  );
  return row ? JSON.parse(row.custody) : INITIAL_STATE;
}

/** In one transaction: applies the update, reports any change to the session, and logs `said` if a person has taken over. */
export function recordUpdate(
  context: ServiceContext,
  conversation: Conversation,
  update: StatusUpdate,
  said?: Said,
): Promise<Change> {
  const [key, owner] = [conversationKey(conversation), userKey(conversation)];
  return context.store.writeAsPresent(owner, async (tx, generation) => {
    const row = await tx.one<{ custody: string }>(sql`
      insert into ingest_conversations (key, owner, app, custody, used_at)
      values (${key}, ${owner}, ${conversation.app}, ${JSON.stringify(INITIAL_STATE)}, ${Date.now()})
      on conflict (key) do update set used_at = excluded.used_at
      returning custody`);
    const before: ConversationState = JSON.parse(row.custody);
    const change = applyUpdate(before, update);
    const { state, report } = change;
    const session = currentSession(conversation, before);
    // Inputs that were put aside during the hand-off run only after a hand-back.
    if (report === 'finish' && !isWithBot(before)) await acceptControl(tx, session, generation, 'handback');
    if (report) await acceptControl(tx, session, generation, report);

    if (
      said &&
      isForTheLog(state, Number(said.messageId)) &&
      !(await findMessage(tx, session, said.messageId))
    ) {
      state.lastMessage = Math.max(state.lastMessage, Number(said.messageId));
      // The conversation may never have been the bot's.
      if (report !== 'handoff') await acceptControl(tx, session, generation, 'handoff');
      await acceptIn(tx, context, session, said, undefined);
    }
    await tx.run(sql`update ingest_conversations set custody = ${JSON.stringify(state)} where key = ${key}`);
    return change;
  });
}
