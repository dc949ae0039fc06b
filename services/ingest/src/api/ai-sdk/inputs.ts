// What a request becomes. Each is safe to repeat, and gives the turn that answers it.
import {
  canonicalJson,
  type JsonObject,
  keyOf,
  messageKey,
  Refusal,
  type SessionIds,
} from '@recado/contracts';
import { acceptInput } from '../../inputs/accept.ts';
import { findMessage, readMessage } from '../../inputs/messages.ts';
import { appWebhook } from '../../inputs/order.ts';
import { answerAgain, retryId } from '../../inputs/retries.ts';
import { ownApproval } from '../../waits/calls.ts';
import { answerWait } from '../../waits/end.ts';
import type { ApiContext } from '../context.ts';
import { requireOwnFiles } from '../parts.ts';
import type { ApprovalResponse, Said } from './requests.ts';

export interface Chat {
  api: ApiContext;
  ids: SessionIds;
  claims?: JsonObject;
}

/** The turn of a repeat may be anywhere in the log. */
export interface Asked {
  messageId: string;
  isRepeat: boolean;
}

/** An edit keeps its message's id, and is a new message all the same. */
const editId = ({ id, parts }: Said): string => `edit-${keyOf(id, canonicalJson(parts))}`;

const isKnown = async ({ api, ids }: Chat, id: string): Promise<boolean> =>
  (await findMessage(api.db, messageKey(ids, id))) !== undefined;

export function send(chat: Chat, said: Said): Promise<Asked> {
  const { api, ids, claims } = chat;
  requireOwnFiles(said.parts);
  async function sendAs(messageId: string): Promise<Asked> {
    const isRepeat = await isKnown(chat, messageId);
    const input = { kind: 'message', messageId, parts: said.parts, claims } as const;
    await acceptInput(api, ids, input, appWebhook(api, ids.app));
    return { messageId, isRepeat };
  }
  return sendAs(said.id).catch((error: unknown) =>
    error instanceof Refusal && error.code === 'message-conflict'
      ? sendAs(editId(said))
      : Promise.reject(error),
  );
}

/** It is also a page's "Try again": a message that never arrived is sent, and one that is pending is followed. */
export async function regenerate(chat: Chat, said: Said): Promise<Asked> {
  const { api, ids, claims } = chat;
  const id = (await isKnown(chat, editId(said))) ? editId(said) : said.id;
  if (!(await isKnown(chat, id))) return send(chat, said);

  let latest = (await readMessage(api.db, ids, id)).mergedInto ?? id;
  while (await isKnown(chat, retryId(latest))) latest = retryId(latest);
  if (!(await readMessage(api.db, ids, latest)).final) return { messageId: latest, isRepeat: true };
  return { messageId: (await answerAgain(api, ids, latest, claims)).id, isRepeat: false };
}

/** Only the decision is the client's word. The tool runs with the arguments that its wait holds. */
export async function decide(
  { api, ids }: Chat,
  { id, approved, reason }: ApprovalResponse['approval'],
): Promise<Asked> {
  const row = await ownApproval(api, ids, id);
  if (row.ids.session !== ids.session)
    throw new Refusal('not-found', 'This chat has no approval with this id.');
  const message = await answerWait(api, row, { decision: { approved, note: reason, by: ids.user } });
  return { messageId: message.id, isRepeat: row.ended !== undefined };
}
