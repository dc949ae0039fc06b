import type { Delivery } from '@recado/contracts';
import { PermanentFailure, type ServiceContext } from '@recado/platform';
import { z } from 'zod';
import { isHandedOff } from '../../handoffs/store.ts';
import { SENT } from '../../replies/pieces.ts';
import {
  type Attempt,
  type ChannelRequest,
  fileRequest,
  filesOf,
  type LoadedFile,
  type Reply,
  withChoices,
} from '../../replies/sender.ts';
import { BEST_EFFORT_MS, UPLOAD_TIMEOUT_MS } from '../channel.ts';
import { request } from '../request.ts';
import { type Send, saveMessageId, saveSend } from '../sends.ts';
import { type Conversation, chatId, currentSession, readState, recordUpdate } from './conversations.ts';
import { ConversationStatus, effectiveStatus } from './events.ts';
import { isWithBot } from './state.ts';
import { chatwootMessages } from './text.ts';

interface Settings {
  url: string;
  botToken: string;
  botId?: number;
}

const ChatAddress = z.object({ account: z.int(), id: z.int(), inbox: z.string().nullish() });

const Created = z.object({ id: z.int() });

const TAKEN_OVER: Delivery = {
  status: 'suppressed',
  detail: 'A person took or closed the conversation in Chatwoot first',
};

export const endpoint = (
  { url, botToken }: Settings,
  { account, id }: z.infer<typeof ChatAddress>,
): { address: string; headers: Record<string, string> } => ({
  address: `${url}/api/v1/accounts/${account}/conversations/${id}`,
  headers: { api_access_token: botToken, 'content-type': 'application/json' },
});

/** Chatwoot's ids are unique only on one server, and each app may have its own. */
export const sentId = (conversation: Conversation, id: number): string =>
  `${conversation.app}:${chatId(conversation)}:${id}`;

export const wordsSent = ({ reply, requestIndex }: Send): string | undefined =>
  chatwootMessages(withChoices(reply), ChatAddress.parse(reply.address).inbox)[requestIndex];

/** Never throws. Older Chatwoot releases do not let a bot show the typing indicator. */
export async function showTyping(
  settings: Settings,
  conversation: z.infer<typeof ChatAddress>,
  status: 'on' | 'off',
): Promise<undefined> {
  const { address, headers } = endpoint(settings, conversation);
  const [body, signal] = [JSON.stringify({ typing_status: status }), AbortSignal.timeout(BEST_EFFORT_MS)];
  await request('Chatwoot', `${address}/toggle_typing_status`, {
    method: 'POST',
    headers,
    body,
    signal,
  }).catch(() => {});
}

export function requestsFor(settings: Settings, context: ServiceContext, reply: Reply): ChannelRequest[] {
  const { app, user, session, outcome } = reply;
  const text = withChoices(reply);
  // Messages that follow a hand-off end `handed_off` too, but with no reply.
  if (!text && filesOf(reply).length === 0 && !reply.endsHandoff) return [];

  const { account, id, inbox } = ChatAddress.parse(reply.address);
  const conversation: Conversation = { app, user, account, id };
  const { address, headers } = endpoint(settings, conversation);

  const post = (path: string, body: object, signal: AbortSignal): Promise<unknown> =>
    request(
      'Chatwoot',
      `${address}/${path}`,
      { method: 'POST', headers, body: JSON.stringify(body), signal },
      (answer) => answer.json().catch(() => undefined),
    );

  const postMessage = (content: string, isPrivate: boolean, signal: AbortSignal): Promise<unknown> =>
    post('messages', { content, message_type: 'outgoing', private: isPrivate }, signal);

  /** Its id is stored, since the customer may quote it. */
  const message =
    (content: string, requestIndex: number): ChannelRequest =>
    async ({ signal }) => {
      const send = { reply, requestIndex, sentAt: Date.now() };
      await saveSend(context, send);
      const created = Created.safeParse(await postMessage(content, false, signal)).data;
      if (created) await saveMessageId(context, send, sentId(conversation, created.id));
      return SENT;
    };
  const note =
    (content: string): ChannelRequest =>
    ({ signal }) =>
      postMessage(content, true, signal).then(() => undefined);

  async function postFile(
    { mimeType: type, name, bytes }: LoadedFile,
    signal: AbortSignal,
  ): Promise<Delivery> {
    const body = new FormData();
    body.append('message_type', 'outgoing');
    body.append('attachments[]', new Blob([bytes], { type }), name);
    const init = {
      method: 'POST',
      headers: { api_access_token: settings.botToken },
      body,
      signal,
      timeoutMs: UPLOAD_TIMEOUT_MS,
    };
    await request('Chatwoot', `${address}/messages`, init);
    return SENT;
  }

  async function handOver({ signal }: Attempt): Promise<undefined> {
    const at = Date.now();
    await post('toggle_status', { status: 'open' }, signal);
    await recordUpdate(context, conversation, { status: 'open', at });
  }

  /** Does nothing if the hand-off ended in Chatwoot, or if another has begun. */
  async function takeBack({ signal }: Attempt): Promise<undefined> {
    const state = await readState(context.db, conversation);
    const isWithPeople = ['open', 'snoozed'].includes(state.status) || state.interrupted;
    if (!isWithPeople || currentSession(conversation, state).session !== session) return;
    if (await isHandedOff(context.db, reply)) return;
    await post('toggle_status', { status: 'pending' }, signal);
    await recordUpdate(context, conversation, {
      status: 'pending',
      at: Math.max(Date.now(), state.heardAt),
      isTakenBack: true,
    });
  }
  if (reply.endsHandoff) return [takeBack];

  /** Asks Chatwoot, since the webhook of a takeover may still be on its way. Its older releases refuse a bot's read. */
  async function isStillOurs(signal: AbortSignal): Promise<boolean> {
    const at = Date.now();
    const shown = await request('Chatwoot', address, { headers, signal }, (answer) => answer.json()).catch(
      (error: unknown) => (error instanceof PermanentFailure ? undefined : Promise.reject(error)),
    );
    const status = effectiveStatus(
      ConversationStatus.catch({ status: 'pending' }).parse(shown),
      settings.botId,
    );
    if (status !== 'pending') await recordUpdate(context, conversation, { status, at });
    const state = await readState(context.db, conversation);
    return (
      status === 'pending' && isWithBot(state) && currentSession(conversation, state).session === session
    );
  }

  const toCustomer = [
    ...chatwootMessages(text, inbox).map(message),
    ...filesOf(reply).map((attachment) => fileRequest(context.db, reply, attachment, postFile)),
  ];
  const requests = [...toCustomer];
  if (outcome?.status === 'handed_off') {
    const reason = `Handed off: ${outcome.handoffReason ?? 'no reason was given.'}`;
    requests.push(...chatwootMessages(reason).map(note), handOver);
  }
  // A reminder is due even if the conversation is resolved. During a hand-off the agent writes none.
  if (reply.isUnprompted) return requests;
  const guarded = requests.map(
    (send): ChannelRequest =>
      async (attempt) => {
        if (await isStillOurs(attempt.signal)) return send(attempt);
        return toCustomer.includes(send) ? TAKEN_OVER : undefined;
      },
  );
  return [...guarded, () => showTyping(settings, conversation, 'off')];
}
