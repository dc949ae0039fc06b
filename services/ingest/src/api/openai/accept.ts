// Turns a request into the message that answers it: a new one, or one that an earlier request brought.
import { contextPart, Refusal, type SessionIds } from '@recado/contracts';
import { acceptInput } from '../../inputs/accept.ts';
import { type ApiContext, Text } from '../context.ts';
import { isFromOpenWebUi, isTemporaryChat, unwrap } from './open-webui.ts';
import { lookUp, repeatedId } from './repeats.ts';
import {
  type Headers,
  identifySession,
  lastMessageParts,
  type Request,
  withoutSystem,
  wordsOf,
} from './request.ts';
import { earlierWords, temporarySession } from './temporary-chats.ts';

export interface Accepted {
  ids: SessionIds;
  messageId: string;
  /** An earlier request brought the message, so its turn may be under way. */
  isRepeat: boolean;
  /** Set if the request asks to continue an answer: the part of it that the client has. */
  shown?: string;
}

/** Gives undefined if the request asks to continue an answer that the session does not have. */
export async function accept(
  api: ApiContext,
  request: Request,
  headers: Headers,
): Promise<Accepted | undefined> {
  const { messages, context } = unwrap(withoutSystem(request.messages), headers);
  const named = await identifySession(request, headers);
  const isTemporary = isTemporaryChat(named.session, headers);
  const ids = isTemporary ? await temporarySession(api.db, named, messages) : named;

  if (messages.at(-1)?.role === 'assistant') {
    const { earlier } = await lookUp(api.db, ids, messages.slice(0, -1));
    if (earlier) return { ids, messageId: earlier.id, isRepeat: true, shown: wordsOf(messages.at(-1)) };
    if (isFromOpenWebUi(headers)) return undefined;
  }

  const words = lastMessageParts(messages);
  if (!Text.safeParse(context.join('')).success)
    throw new Refusal('too-large', 'The passages that come with the last message are too long.');
  const known = await lookUp(api.db, ids, messages);
  const key = headers['idempotency-key'];
  const repeated = key ? undefined : repeatedId(known, messages, headers);
  if (repeated) return { ids, messageId: repeated, isRepeat: true };

  // The client's history may hold messages that `beforeTurn` kept from the model.
  const retells = isTemporary && known.lastSeq === 0 && !mayScreen(api, ids);
  const parts = [...[...(retells ? earlierWords(messages) : []), ...context].map(contextPart), ...words];
  const { id, seq } = await acceptInput(api, ids, { kind: 'message', messageId: key ?? known.newId, parts });
  return { ids, messageId: id, isRepeat: seq <= known.lastSeq };
}

/** Whether the message may meet a `beforeTurn` hook. The outline tells only of the live version. */
const mayScreen = ({ apps }: ApiContext, ids: SessionIds): boolean =>
  (apps.get(ids.app)?.hasBeforeTurn ?? true) || apps.versionFor(ids) !== apps.liveVersion(ids.app);
