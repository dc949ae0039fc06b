import type { Answer, Ask, Case, Contact, SessionIds, Unstarted } from '@recado/contracts';
import type { Bus } from '@recado/platform';
import { type PendingApproval, toPending } from './approvals.ts';
import { tryAsk } from './try-ask.ts';

export type InboxRow = Case & Contact;

export interface Inbox extends Omit<Answer<'inbox.list'>, 'cases'> {
  /** While the agent does not answer, they have no names or words. */
  rows: InboxRow[];
}

export async function readInbox(bus: Bus, filter: Ask<'inbox.list'>): Promise<Inbox> {
  const { cases, ...counts } = await bus.ask('inbox.list', filter);
  const sessions = cases.map(({ app, user, session }) => ({ app, user, session }));
  const contacts = await tryAsk(bus, 'session.contacts', sessions);
  return { ...counts, rows: cases.map((one, place) => ({ ...one, ...contacts?.[place] })) };
}

/** All of an open conversation that can change, apart from its lines. */
export interface Conversation extends Contact, Omit<Answer<'inbox.case'>, 'approvals'> {
  /** Null if there is no such session. */
  standing: Answer<'session.status'>;
  approvals: PendingApproval[];
  deliveries: Answer<'messages.deliveries'>;
  /** The messages and replies that have no outcome yet. Some may already be in the log. */
  pending: Unstarted[];
}

export async function readConversation(bus: Bus, ids: SessionIds): Promise<Conversation> {
  // The agent is asked last, so that a message that moves on meanwhile is found twice and never missed.
  const [{ approvals, ...ofChannel }, deliveries, pending] = await Promise.all([
    bus.ask('inbox.case', ids),
    bus.ask('messages.deliveries', ids),
    bus.ask('messages.pending', ids),
  ]);
  const [standing, [contact]] = await Promise.all([
    bus.ask('session.status', ids),
    bus.ask('session.contacts', [ids]),
  ]);
  return {
    ...contact,
    ...ofChannel,
    deliveries,
    standing: standing && { ...standing, lastFailure: undefined },
    approvals: approvals.map(toPending),
    pending: pending.filter(({ kind }) => kind === 'message' || kind === 'reply'),
  };
}
