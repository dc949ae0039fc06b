// Who has a conversation, worked out from webhooks that may come late, twice or never.

export interface Standing {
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

export const UNHEARD_OF: Standing = {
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
  standing: Standing;
  /** What to ask of the session that was current before the news. */
  request?: 'finish.requested' | 'handback.requested';
  /** Whether the customer's message is the bot's to answer. */
  answer: boolean;
}

export const isWithBot = ({ status, interrupted }: Standing): boolean => status === 'pending' && !interrupted;

export function afterNews(before: Standing, news: News): Change {
  const { standing, request } = withStatus(before, news);
  const { customerMessage = 0, personAnswered, status, at } = news;
  if (personAnswered && at >= standing.changedAt) standing.interrupted = true;

  const answer = status === 'pending' && isWithBot(standing) && customerMessage > standing.lastEnded;
  if (answer) standing.lastMessage = Math.max(standing.lastMessage, customerMessage);
  return { standing, request, answer };
}

function withStatus(before: Standing, { status, at }: News): Omit<Change, 'answer'> {
  if (at < before.heardAt) return { standing: { ...before } };
  if (status === before.status) return { standing: { ...before, heardAt: at } };

  const standing = { ...before, status, interrupted: false, heardAt: at, changedAt: at };
  const hasSession = before.lastMessage > before.lastEnded;
  if (hasSession && status === 'pending') return { standing, request: 'handback.requested' };
  if (!hasSession || status !== 'resolved') return { standing };
  return {
    standing: { ...standing, round: before.round + 1, lastEnded: before.lastMessage },
    request: 'finish.requested',
  };
}
