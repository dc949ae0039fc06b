// What Chatwoot shows of who has a conversation, worked out from webhooks that may come late, twice or never.
// Each change is reported to the session, as an input. The agent keeps the hand-off itself.
import type { Control } from '../../inputs/accept.ts';

export interface Custody {
  /** Each time that the conversation is resolved, a new session starts. Counted from 1. */
  round: number;
  /** Chatwoot's word. A conversation is the bot's while it is `pending`. */
  status: string;
  /** A person answered while it was still pending. */
  interrupted: boolean;
  /** The times of the latest news, and of the latest change of status. */
  heardAt: number;
  changedAt: number;
  /** The ids of the customer's last message, and of the last one before this round. */
  lastMessage: number;
  lastEnded: number;
}

export const UNHEARD_OF: Custody = {
  round: 1,
  status: 'pending',
  interrupted: false,
  heardAt: 0,
  changedAt: 0,
  lastMessage: 0,
  lastEnded: 0,
};

export interface News {
  status: string;
  at: number;
  /** The id of the customer's message that brought the news. */
  customerMessage?: number;
  personAnswered?: boolean;
}

export interface Change {
  custody: Custody;
  /** To the session that was current before the news. */
  report?: Control;
  /** Whether the customer's message is the bot's to answer. */
  answer: boolean;
}

export const isWithBot = ({ status, interrupted }: Custody): boolean => status === 'pending' && !interrupted;

/** Whether a message was written in this round, while a person has the conversation. */
export const isForTheLog = (custody: Custody, messageId: number): boolean =>
  !isWithBot(custody) && custody.status !== 'resolved' && messageId > custody.lastEnded;

export function afterNews(before: Custody, news: News): Change {
  const { custody, report } = withStatus(before, news);
  const { customerMessage = 0, personAnswered, status, at } = news;
  if (personAnswered && at >= custody.changedAt) custody.interrupted = true;

  const answer = status === 'pending' && isWithBot(custody) && customerMessage > custody.lastEnded;
  if (answer) custody.lastMessage = Math.max(custody.lastMessage, customerMessage);
  const isTaken = before.lastMessage > before.lastEnded && isWithBot(before) && !isWithBot(custody);
  return { custody, report: report ?? (isTaken ? 'handoff' : undefined), answer };
}

function withStatus(before: Custody, { status, at }: News): Omit<Change, 'answer'> {
  if (at < before.heardAt) return { custody: { ...before } };
  if (status === before.status) return { custody: { ...before, heardAt: at } };

  const custody = { ...before, status, interrupted: false, heardAt: at, changedAt: at };
  const hasSession = before.lastMessage > before.lastEnded;
  if (hasSession && status === 'pending') return { custody, report: 'handback' };
  if (!hasSession || status !== 'resolved') return { custody };
  return {
    custody: { ...custody, round: before.round + 1, lastEnded: before.lastMessage },
    report: 'finish',
  };
}
