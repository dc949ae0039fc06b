// A conversation runs from a user's message until its session finishes. The session's row holds the open one.
import { sql, type Transaction } from '@recado/platform';
import { type Conversation, measureEnd } from '../events/measure.ts';
import { measureSession } from './counted.ts';
import type { SessionRow } from './store.ts';

export const openConversation = ({ conversation }: SessionRow): Conversation | undefined =>
  conversation ? JSON.parse(conversation) : undefined;

export async function markHelped(tx: Transaction, session: SessionRow): Promise<void> {
  const open = openConversation(session);
  if (open) await save(tx, session, JSON.stringify({ ...open, neededHelp: true }));
}

export async function endConversation(tx: Transaction, session: SessionRow): Promise<void> {
  const open = openConversation(session);
  if (!open) return;
  await measureSession(tx, session.key, measureEnd(session, open));
  await save(tx, session, null);
}

const save = (tx: Transaction, { key }: SessionRow, conversation: string | null): Promise<void> =>
  tx.write(sql`update agent_sessions set conversation = ${conversation} where key = ${key}`);
