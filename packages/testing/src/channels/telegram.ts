import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { type Answer, ChannelStandIn, type File, type Form, type Upload } from './stand-in.ts';

const MAX_TEXT_CHARS = 4_096;
const MAX_DATA_BYTES = 64;
const MAX_FILE_BYTES = 20 * 2 ** 20;
const MAX_PHOTO_BYTES = 10 * 2 ** 20;
const TAGS = /^(?:b|i|u|s|code|pre|blockquote|tg-spoiler|a href="[^"]+")$/;
const ENTITIES: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&amp;': '&', '&quot;': '"' };

interface Update {
  update_id: number;
}

interface Sent {
  message_id: number;
  /** As the user reads it, and as it was sent. */
  text: string;
  html: string;
  message_thread_id?: number;
  reply_markup?: { inline_keyboard: { text: string; callback_data: string }[][] };
}

interface Chat {
  id: number;
  type: 'private' | 'supergroup';
  /** Who writes there, unless a message says otherwise. */
  from: { id: number; is_bot: boolean; first_name: string; last_name: string };
  received: Sent[];
  /** Each with the method that sent it. */
  files: (Upload & { method: string })[];
  actions: string[];
}

// biome-ignore lint/suspicious/noExplicitAny: each method checks its own
type Arguments = Record<string, any>;

/** One bot of the Bot API. With a webhook a test posts the updates itself. Without one it queues them. */
export class TelegramStandIn extends ChannelStandIn {
  static readonly BOT = { id: 42, is_bot: true, first_name: 'Shop', username: 'shop_bot' };

  /** Not yet confirmed by an offset. */
  queued: Update[] = [];
  /** How many polls were ended by another. */
  conflicts = 0;
  /** The ids of the taps that were answered. */
  readonly answered: string[] = [];
  readonly #chats = new Map<number, Chat>();
  readonly #token = `${TelegramStandIn.BOT.id}:stand-in-token`;
  readonly #secret = 'telegram-stand-in-secret';
  readonly #givenOut = new WeakSet<object>();
  #poll?: { request: IncomingMessage; end(answer: Answer): void };
  #lastId = 0;
  #allowedKinds: string[] = [];

  private constructor(public hasWebhook: boolean) {
    super();
  }

  static start({ hasWebhook = true } = {}): Promise<TelegramStandIn> {
    return new TelegramStandIn(hasWebhook).listen();
  }

  static error(code: number, description: string, parameters?: object): Answer {
    return { status: code, body: { ok: false, error_code: code, description, parameters } };
  }

  get settings(): Record<string, string> {
    return this.hasWebhook
      ? {
          TELEGRAM_BOT_TOKEN: this.#token,
          TELEGRAM_API_URL: `${this.url}/`,
          TELEGRAM_WEBHOOK_SECRET: this.#secret,
        }
      : { TELEGRAM_BOT_TOKEN: this.#token, POLLED_TELEGRAM_API_URL: this.url };
  }

  newChat(type: Chat['type'] = 'private'): Chat {
    const id = ++this.#lastId;
    const from = { id, is_bot: false, first_name: 'Person', last_name: String(id) };
    const chat = { id: type === 'private' ? id : -id, type, from, received: [], files: [], actions: [] };
    this.#chats.set(chat.id, chat);
    return chat;
  }

  message({ id, type, from }: Chat, content: object): Update {
    const message = { message_id: ++this.#lastId, date: 1, chat: { id, type }, from, ...content };
    return { update_id: ++this.#lastId, ...{ message } };
  }

  /** Telegram also sends one, with the same words, when someone reacts to the message. */
  edit(original: Update & { message?: object }, content: object): Update {
    return {
      update_id: ++this.#lastId,
      ...{ edited_message: { ...original.message, edit_date: 2, ...content } },
    };
  }

  tap({ id, type, from }: Chat, { message_id, reply_markup }: Sent, data: string): Update {
    const message = { message_id, date: 1, chat: { id, type }, reply_markup };
    return { update_id: ++this.#lastId, ...{ callback_query: { id: randomUUID(), from, message, data } } };
  }

  upload(file: File): object {
    return { file_id: this.keep(file), mime_type: file.type };
  }

  sign(): Record<string, string> {
    return { 'x-telegram-bot-api-secret-token': this.#secret };
  }

  queue(update: Update): void {
    const kinds = this.#allowedKinds;
    const kind = Object.keys(update).find((name) => name !== 'update_id');
    // A kind that the last poll did not ask for is never delivered.
    if (!kind || kinds.length === 0 || kinds.includes(kind)) this.queued.push(update);
    this.#poll?.end(this.#giveOut());
  }

  protected answer(request: IncomingMessage, body: string, form: Form): Answer | Promise<Answer | 'hang up'> {
    const [, isFile, token, rest = ''] = /^(\/file)?\/bot([^/]+)\/(.+)$/.exec(request.url ?? '') ?? [];
    if (token !== this.#token) return TelegramStandIn.error(401, 'Unauthorized');
    if (isFile) return this.serve(rest.replace('files/', ''));

    if (/^send(?:Photo|Voice|Audio|Document)$/.test(rest)) return this.#sendFile(rest, form);

    const args: Arguments = JSON.parse(body || '{}');
    const chat = this.#chats.get(args.chat_id);
    if ('chat_id' in args && !chat) return badRequest('chat not found');
    switch (rest) {
      case 'getMe':
        return ok(TelegramStandIn.BOT);
      case 'getWebhookInfo':
        return ok({ url: this.hasWebhook ? 'https://shop.example/telegram' : '' });
      case 'getUpdates':
        return this.#getUpdates(request, args);
      case 'getFile':
        return this.#getFile(args.file_id);
      case 'sendMessage':
        return chat ? this.#send(chat, args) : badRequest('chat_id is empty');
      case 'sendChatAction':
        return ok(Boolean(chat?.actions.push(args.action)));
      case 'answerCallbackQuery':
        return ok(Boolean(this.answered.push(args.callback_query_id)));
      case 'editMessageReplyMarkup': {
        const sent = chat?.received.find(({ message_id }) => message_id === args.message_id);
        return sent
          ? ok(Object.assign(sent, { reply_markup: args.reply_markup }))
          : badRequest('message to edit not found');
      }
      default:
        return TelegramStandIn.error(404, 'Not Found');
    }
  }

  #getUpdates(
    request: IncomingMessage,
    { offset = 0, timeout, allowed_updates }: Arguments,
  ): Answer | Promise<Answer> {
    if (this.hasWebhook)
      return TelegramStandIn.error(409, "Conflict: can't use getUpdates method while webhook is active");
    if (this.#poll && !this.#poll.request.socket.destroyed) {
      this.conflicts++;
      this.#poll.end(TelegramStandIn.error(409, 'Conflict: terminated by other getUpdates request'));
    }
    this.#allowedKinds = allowed_updates ?? this.#allowedKinds;
    // A test may queue an update long after it got its id. No offset confirms one that was never given out.
    this.queued = this.queued.filter(
      (update) => update.update_id >= offset || !this.#givenOut.delete(update),
    );
    if (this.queued.length > 0 || !timeout) return this.#giveOut();
    return new Promise((resolve) => {
      const end = (answer: Answer): void => {
        this.#poll = undefined;
        resolve(answer);
      };
      this.#poll = { request, end };
    });
  }

  #giveOut(): Answer {
    for (const update of this.queued) this.#givenOut.add(update);
    return ok(this.queued);
  }

  #sendFile(method: string, { fields, files }: Form): Answer {
    const chat = this.#chats.get(Number(fields.chat_id));
    const kind = method.slice('send'.length).toLowerCase();
    const file = files[fields[kind]?.replace('attach://', '') ?? kind];
    if (!chat) return badRequest('chat not found');
    if (!file) return badRequest(`there is no ${kind} in the request`);
    const isImage = [0x89, 0xff].includes(file.bytes[0] ?? 0);
    if (kind === 'photo' && (!isImage || file.bytes.length > MAX_PHOTO_BYTES))
      return badRequest('IMAGE_PROCESS_FAILED');
    chat.files.push({ ...file, method });
    return ok({ message_id: ++this.#lastId });
  }

  #getFile(id: string): Answer {
    const file = this.fileOf(id);
    if (!file) return badRequest('invalid file_id');
    return file.bytes.length > MAX_FILE_BYTES
      ? badRequest('file is too big')
      : ok({ file_id: id, file_path: `files/${id}` });
  }

  #send(chat: Chat, { text: html, parse_mode, reply_markup, message_thread_id }: Arguments): Answer {
    const text = parse_mode === 'HTML' ? readHtml(html) : html;
    if (text === undefined) return badRequest("can't parse entities");
    if (!text.isWellFormed()) return badRequest('strings must be encoded in UTF-8');
    if (!text.trim()) return badRequest('message text is empty');
    if (text.length > MAX_TEXT_CHARS) return badRequest('message is too long');
    const sent: Sent = { message_id: ++this.#lastId, text, html, reply_markup, message_thread_id };
    const sizes = sent.reply_markup?.inline_keyboard
      .flat()
      .map(({ callback_data }) => Buffer.byteLength(callback_data));
    if (sizes?.some((size) => size < 1 || size > MAX_DATA_BYTES)) return badRequest('BUTTON_DATA_INVALID');
    chat.received.push(sent);
    return ok(sent);
  }
}

const ok = (result: unknown): Answer => ({ status: 200, body: { ok: true, result } });
const badRequest = (why: string): Answer => TelegramStandIn.error(400, `Bad Request: ${why}`);

/** What the user reads, unless a tag is unknown, or is left open. */
export function readHtml(html: string): string | undefined {
  const open: string[] = [];
  let text = '';
  for (const [, tag, words = ''] of html.matchAll(/<([^<>]*)>|([^<]+|<)/g)) {
    if (words === '<') return undefined;
    text += words.replace(/&\w+;/g, (entity) => ENTITIES[entity] ?? entity);
    if (tag === undefined) continue;
    if (TAGS.test(tag) && !(tag === 'blockquote' && open.includes(tag))) open.push(tag.replace(/ .*/s, ''));
    else if (tag !== `/${open.pop()}`) return undefined;
  }
  return open.length === 0 ? text : undefined;
}
