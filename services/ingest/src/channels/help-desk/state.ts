// Whether the bot or a person has a help desk's conversation, derived from webhooks that may come late, twice or never.
// Each change goes to the session as an input, since the agent is what tracks the hand-off.
import type { Control } from '../../inputs/controls.ts';

export interface ConversationState {
  /** Each time that the conversation is resolved, a new session starts. Counted from 1. */
  round: number;
  /** The desk's status. A conversation is the bot's while it is `pending`. */
  status: string;
  /** A person answered while it was still pending. */
  interrupted: boolean;
  /** The times of the latest update, and of the latest change of status. */
  heardAt: number;
  changedAt: number;
  /** The ids of the customer's last message, and of the last one before this round. */
  lastMessage: number;
  lastEnded: number;
  /** The id of the last message that was written during a hand-off, and reported without its words. */
  lastReported?: number;
}

export const INITIAL_STATE: ConversationState = {
  round: 1,
  status: 'pending',
  interrupted: false,
  heardAt: 0,
  changedAt: 0,
  lastMessage: 0,
  lastEnded: 0,
};

export interface StatusUpdate {
  status: string;
  at: number;
  /** Set if the update came with a customer's message: that message's id. */
  customerMessage?: number;
  personAnswered?: boolean;
  /** Recado has ended the hand-off itself. */
  isTakenBack?: boolean;
}

export interface Change {
  state: ConversationState;
  /** The input to send to the session that was current before the update. */
  report?: Control;
  /** Whether the customer's message is the bot's to answer. */
  answer: boolean;
}

export const isWithBot = ({ status, interrupted }: ConversationState): boolean =>
  status === 'pending' && !interrupted;

/** Whether a message was written in this round, while a person has the conversation. */
export const isForTheLog = (state: ConversationState, messageId: number): boolean =>
  !isWithBot(state) && state.status !== 'resolved' && messageId > state.lastEnded;

export function applyUpdate(before: ConversationState, update: StatusUpdate): Change {
  const { state, report } = withStatus(before, update);
  const { customerMessage = 0, personAnswered, status, at } = update;
  if (personAnswered && at >= state.changedAt) state.interrupted = true;
  if (update.isTakenBack) state.interrupted = false;

  const answer = status === 'pending' && isWithBot(state) && customerMessage > state.lastEnded;
  if (answer) state.lastMessage = Math.max(state.lastMessage, customerMessage);
  const isTaken = before.lastMessage > before.lastEnded && isWithBot(before) && !isWithBot(state);
  return { state, report: report ?? (isTaken ? 'handoff' : undefined), answer };
}

function withStatus(before: ConversationState, { status, at }: StatusUpdate): Omit<Change, 'answer'> {
  if (at < before.heardAt) return { state: { ...before } };
  if (status === before.status) return { state: { ...before, heardAt: at } };

  const state = { ...before, status, interrupted: false, heardAt: at, changedAt: at };
  const hasSession = before.lastMessage > before.lastEnded;
  if (hasSession && status === 'pending') return { state, report: 'handback' };
  if (!hasSession || status !== 'resolved') return { state };
  return {
    state: { ...state, round: before.round + 1, lastEnded: before.lastMessage },
    report: 'finish',
  };
}
