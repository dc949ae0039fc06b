import { keyOf, type SessionIds, type Unnumbered, type UserIds, userKey } from '@recado/contracts';
import { type ServiceContext, type Sql, sql } from '@recado/platform';
import { acceptIn } from '../../inputs/accept.ts';
import type { ControlDetails } from '../../inputs/controls.ts';
import { acceptControl } from '../../inputs/controls.ts';
import { findMessage } from '../../inputs/messages.ts';
import type { Reply } from '../../replies/sender.ts';
import {
  applyUpdate,
  type Change,
  type ConversationState,
  INITIAL_STATE,
  isForTheLog,
  type StatusUpdate,
} from './state.ts';

export type DeskMessage = Unnumbered<'message' | 'reply'>;

export interface Conversation extends UserIds {
  channel: string;
  /** The `id` of its address. */
  id: unknown;
  /** What the ids of its sessions begin with. */
  chat: string;
}

export function conversationOf({ app, user, session, channel, address }: Reply): Conversation {
  return { app, user, channel, id: address.id, chat: session.replace(/:\d+$/, '') };
}

const conversationKey = (conversation: Conversation): string =>
  keyOf(conversation.channel, userKey(conversation), conversation.id as string | number);

export function currentSession({ app, user, chat }: Conversation, { round }: ConversationState): SessionIds {
  return { app, user, session: `${chat}:${round}` };
}

export async function readState(db: Sql, conversation: Conversation): Promise<ConversationState> {
  const row = await db.first<{ custody: string }>(
    sql`select custody from ingest_conversations where key = ${conversationKey(conversation)}`,
  );
  return row ? JSON.parse(row.custody) : INITIAL_STATE;
}

/** Without its words, a message still says whether the customer waits. */
const whoWrote = (said: DeskMessage): ControlDetails =>
  said.kind === 'reply' ? { act: 'person_wrote', by: said.author } : { act: 'user_wrote' };

/** In one transaction: applies the update, reports any change to the session, and reports `said` if a person has taken over. */
export function recordUpdate(
  context: ServiceContext,
  conversation: Conversation,
  update: StatusUpdate,
  said?: DeskMessage,
  logsWords = false,
): Promise<Change> {
  const key = conversationKey(conversation);
  const owner = userKey(conversation);
  return context.store.writeAsCurrent(owner, async (tx, generation) => {
    const row = await tx.one<{ custody: string }>(sql`
      insert into ingest_conversations (key, owner, app, custody, used_at)
      values (${key}, ${owner}, ${conversation.app}, ${JSON.stringify(INITIAL_STATE)}, ${Date.now()})
      on conflict (key) do update set used_at = excluded.used_at
      returning custody`);
    const before: ConversationState = JSON.parse(row.custody);
    const change = applyUpdate(before, update);
    const { state, report } = change;
    const session = currentSession(conversation, before);
    // A resolved conversation ends any hand-off, and is owed no answer.
    if (report === 'finish') await acceptControl(tx, session, generation, 'handback');
    if (report) await acceptControl(tx, session, generation, report);

    const id = Number(said?.messageId);
    if (said && isForTheLog(state, id) && !(await findMessage(tx, session, said.messageId))) {
      if (logsWords) {
        state.lastMessage = Math.max(state.lastMessage, id);
        // The conversation may never have been the bot's.
        if (report !== 'handoff') await acceptControl(tx, session, generation, 'handoff');
        await acceptIn(tx, context, session, said, undefined);
      } else if (state.lastMessage > state.lastEnded && id > (state.lastReported ?? 0)) {
        state.lastReported = id;
        await acceptControl(tx, session, generation, 'handoff', whoWrote(said));
      }
    }
    await tx.run(sql`update ingest_conversations set custody = ${JSON.stringify(state)} where key = ${key}`);
    return change;
  });
}
