// What a help desk's news means for a conversation, and whether a customer's message is the agent's to answer.
import { Refusal, type SessionIds } from '@recado/contracts';
import type { Ingest } from '../../inputs/order.ts';
import type { AppChannel } from '../channel.ts';
import { type Found, findPlace } from '../inbound/place.ts';
import { deliveryKey, markReceived, wasReceived } from '../inbound/redelivery.ts';
import type { ConversationUpdate, IncomingMessage } from '../inbound/schema.ts';
import { toParts, type Written } from '../text/message.ts';
import {
  type Conversation,
  currentSession,
  type DeskMessage,
  readState,
  recordUpdate,
} from './conversations.ts';
import { isForTheLog, isWithBot } from './state.ts';

function conversationAt({ ids: { app, user }, chat, destination }: Found): Conversation {
  return { app, user, chat, channel: destination.channel, id: destination.address.id };
}

/** Gives nothing for a message that is not the agent's. During a hand-off it is logged, if the desk has `logsHandoffs`. */
export async function sessionToAnswer(
  ingest: Ingest,
  { app, definition }: AppChannel,
  found: Found,
  { id, originalId = id, edit, conversation: shown }: IncomingMessage,
  written: Written,
): Promise<SessionIds | undefined> {
  const conversation = conversationAt(found);
  const number = Number(originalId);
  const logsHandoffs = definition.helpDesk?.logsHandoffs;
  if (!shown || found.isOnlySession || !Number.isSafeInteger(number))
    throw new Refusal(
      'invalid-request',
      "A help desk's message needs a conversation, a chat, and a whole number as its id.",
    );
  if (edit) {
    const state = await readState(ingest.db, conversation);
    const isToAnswer = shown.status === 'pending' && isWithBot(state) && number > state.lastEnded;
    return isToAnswer || (logsHandoffs && isForTheLog(state, number))
      ? currentSession(conversation, state)
      : undefined;
  }
  const said: DeskMessage = { kind: 'message', messageId: id, parts: toParts(written) };
  const update = { ...shown, customerMessage: number };
  const { state, answer } = await recordUpdate(ingest, conversation, update, said, logsHandoffs);
  if (answer) return currentSession(conversation, state);
  await markReceived(ingest.db, deliveryKey(app, found.chat, id));
  return undefined;
}

export async function receiveUpdate(
  ingest: Ingest,
  channel: AppChannel,
  given: ConversationUpdate,
): Promise<void> {
  const { answer, conversation: shown } = given;
  const found = await findPlace(ingest.db, channel, given);
  const said: DeskMessage | undefined = answer?.text
    ? { kind: 'reply', messageId: answer.id, text: answer.text, author: answer.author }
    : undefined;
  const key = said && deliveryKey(channel.app, found.chat, said.messageId);
  if (key && (await wasReceived(ingest.db, key))) return;
  const update = { ...shown, personAnswered: answer !== undefined };
  await recordUpdate(ingest, conversationAt(found), update, said, channel.definition.helpDesk?.logsHandoffs);
  if (key) await markReceived(ingest.db, key);
}
