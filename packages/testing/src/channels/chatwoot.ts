import { createHmac } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { type Answer, ChannelStandIn, type File, type Form, type Upload } from './stand-in.ts';

const ACCOUNT = 7;
const ROUTE = new RegExp(
  `^/api/v1/accounts/${ACCOUNT}/conversations/(\\d+)(?:/(messages|toggle_status|toggle_typing_status))?$`,
);

interface Conversation {
  id: number;
  status: string;
  meta: {
    sender: { id: number; name: string; phone_number: string };
    assignee?: { id: number };
    assignee_type?: string;
  };
  typing: string[];
  /** The ids of the bot's messages. */
  sentIds: number[];
  /** What the bot did, in order. */
  actions: ({ reply: string } | { file: Upload } | { note: string } | { status: string })[];
}

/** What an agent bot may do in Chatwoot, and the payloads of its webhooks. A test posts those itself. */
export class ChatwootStandIn extends ChannelStandIn {
  /** Older releases refuse to show a bot a conversation, or its typing to the customer. */
  showsConversations = true;
  /** Where it keeps its files, if not on its own disk. */
  storageUrl?: string;
  readonly #conversations = new Map<number, Conversation>();
  readonly #secrets = {
    CHATWOOT_BOT_TOKEN: 'bot-stand-in',
    CHATWOOT_WEBHOOK_SECRET: 'chatwoot-stand-in-secret',
  };
  #lastId = 0;

  static start(): Promise<ChatwootStandIn> {
    return new ChatwootStandIn().listen();
  }

  get settings(): Record<string, string> {
    return { ...this.#secrets, CHATWOOT_URL: `${this.url}/`, CHATWOOT_ACCOUNT_ID: String(ACCOUNT) };
  }

  newConversation(contact: number = ++this.#lastId): Conversation {
    const conversation = {
      id: ++this.#lastId,
      status: 'pending',
      meta: { sender: { id: contact, name: `Contact ${contact}`, phone_number: '+12025550123' } },
      typing: [],
      sentIds: [],
      actions: [],
    };
    this.#conversations.set(conversation.id, conversation);
    return conversation;
  }

  /** The customer's, unless the fields say otherwise. It reopens a resolved conversation for the bot. */
  message(conversation: Conversation, content: string | null, fields: object = {}): object {
    if (conversation.status === 'resolved') conversation.status = 'pending';
    return {
      event: 'message_created',
      id: ++this.#lastId,
      content,
      message_type: 'incoming',
      private: false,
      content_attributes: {},
      account: { id: ACCOUNT },
      sender: conversation.meta.sender,
      conversation: shown(conversation),
      ...fields,
    };
  }

  /** As a message's `attachments` has it. */
  attach(file: File): object {
    const data_url = `${this.url}/rails/active_storage/blobs/redirect/${this.keep(file)}/file`;
    return { file_type: file.type.split('/')[0], data_url };
  }

  changeStatus(conversation: Conversation, status: string): object {
    conversation.status = status;
    const event = { open: 'conversation_opened', resolved: 'conversation_resolved' }[status];
    return { event: event ?? 'conversation_status_changed', ...shown(conversation) };
  }

  sign(body: string, seconds: number = Math.floor(Date.now() / 1000)): Record<string, string> {
    const hmac = createHmac('sha256', this.#secrets.CHATWOOT_WEBHOOK_SECRET).update(`${seconds}.${body}`);
    return {
      'x-chatwoot-timestamp': String(seconds),
      'x-chatwoot-signature': `sha256=${hmac.digest('hex')}`,
    };
  }

  protected answer(
    { method, url, headers }: IncomingMessage,
    body: string,
    { fields, files }: Form,
  ): Answer | Promise<Answer | 'hang up'> {
    const [, way, fileId] =
      /^\/rails\/active_storage\/(blobs\/redirect|blobs\/proxy|disk)\/(\w+)\//.exec(url ?? '') ?? [];
    if (way === 'blobs/redirect')
      return {
        status: 302,
        headers: { location: `${this.storageUrl ?? ''}/rails/active_storage/disk/${fileId}/file` },
      };
    if (fileId) return this.serve(fileId);
    if (headers.api_access_token !== this.#secrets.CHATWOOT_BOT_TOKEN) return { status: 401 };
    const [, id, action] = ROUTE.exec(url ?? '') ?? [];
    const conversation = this.#conversations.get(Number(id));
    if (!conversation || method !== (action ? 'POST' : 'GET')) return { status: 404 };
    if (!action)
      return this.showsConversations ? { status: 200, body: shown(conversation) } : { status: 401 };

    const file = files['attachments[]'];
    if (file) {
      if (fields.message_type !== 'outgoing' || /html|svg/.test(file.type))
        return { status: 422, body: { error: 'Validation failed: Attachments is invalid' } };
      conversation.actions.push({ file });
      return { status: 200, body: { id: ++this.#lastId } };
    }
    const { status, typing_status, content, message_type, private: isNote } = JSON.parse(body);
    if (action === 'toggle_typing_status') {
      if (!this.showsConversations) return { status: 401 };
      conversation.typing.push(typing_status);
      return { status: 200 };
    }
    if (action === 'toggle_status') {
      conversation.status = status ?? (conversation.status === 'open' ? 'resolved' : 'open');
      conversation.actions.push({ status: conversation.status });
      return { status: 200 };
    }
    if (message_type !== 'outgoing' || !content) return { status: 422 };
    const rendered = content.replace(/\{\{.*?\}\}|\{%.*?%\}/gs, 'RENDERED');
    conversation.actions.push(isNote ? { note: rendered } : { reply: rendered });
    conversation.sentIds.push(++this.#lastId);
    return { status: 200, body: { id: this.#lastId, content: rendered } };
  }
}

const shown = ({ id, status, meta }: Conversation): object => ({
  id,
  status,
  meta,
  updated_at: Date.now() / 1000,
});
