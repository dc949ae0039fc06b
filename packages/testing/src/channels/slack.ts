import { createHmac, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocketServer } from 'ws';
import { z } from 'zod';
import { type Answer, ChannelStandIn, type File, type Form } from './stand-in.ts';

const MAX_TEXT_CHARS = 4_000;

const textOf = (chars: number): z.ZodType => z.object({ text: z.string().min(1).max(chars) });

const Blocks = z.array(
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('section'), text: textOf(3_000) }),
    z.object({
      type: z.literal('actions'),
      elements: z
        .array(z.object({ type: z.literal('button'), action_id: z.string().max(255), text: textOf(75) }))
        .min(1)
        .max(25),
    }),
  ]),
);

const SIGN_IN_PAGE = {
  status: 200,
  body: Buffer.from('<!DOCTYPE html>'),
  headers: { 'content-type': 'text/html' },
};

/** The methods of Slack's Web API that Recado calls, and the far end of Socket Mode. */
export class SlackStandIn extends ChannelStandIn {
  static readonly BOT = 'UBOT';

  /** Those that the manifest has and an app may lack. */
  scopes = ['files:read', 'files:write', 'users:read', 'im:history', 'channels:history'];
  /** The messages that threads hang from, each with its `channel` and `ts`. */
  readonly parents: Record<string, unknown>[] = [];
  readonly #fileInfo = new Map<string, object>();
  readonly posted: Record<string, string>[] = [];
  /** By id, the files that were announced. One that has a `channel` was shared there. */
  readonly uploads = new Map<string, { name: string; length: number; bytes?: Buffer; channel?: string }>();
  /** The ids of the envelopes that were acknowledged. */
  readonly acknowledged: string[] = [];
  readonly sockets = new WebSocketServer({ host: '127.0.0.1', port: 0 }).on('connection', (socket) => {
    socket.on('message', (data) => this.acknowledged.push(JSON.parse(String(data)).envelope_id));
    socket.on('error', () => {});
    socket.send(JSON.stringify({ type: 'hello' }));
  });

  static async start(): Promise<SlackStandIn> {
    const slack = new SlackStandIn();
    await once(slack.sockets, 'listening');
    return slack.listen();
  }

  readonly #secrets = {
    SLACK_BOT_TOKEN: 'xoxb-stand-in',
    SLACK_APP_TOKEN: 'xapp-stand-in',
    SLACK_SIGNING_SECRET: 'slack-stand-in-secret',
  };

  get settings(): Record<string, string> {
    return { ...this.#secrets, SLACK_API_URL: `${this.url}/api/` };
  }

  /** An event as Slack wraps it, with a new event id each time. */
  callback(event: object): object {
    return {
      type: 'event_callback',
      team_id: 'T1',
      event_id: `Ev${randomUUID()}`,
      authorizations: [{ team_id: 'T1', user_id: SlackStandIn.BOT, is_bot: true }],
      event,
    };
  }

  /** As a message's `files` has it. */
  share(file: File, name: string): object {
    return {
      name,
      mimetype: file.type,
      url_private_download: `${this.url}/files-pri/${this.keep(file)}/${name}`,
    };
  }

  /** As it is in a channel that is shared with another organisation: the rest must be asked for. */
  shareAcrossOrganisations(file: File, name: string): object {
    const id = `F${this.#fileInfo.size}`;
    this.#fileInfo.set(id, { id, ...this.share(file, name) });
    return { id, mode: 'file_access', file_access: 'check_file_info' };
  }

  sign(body: string, seconds: number = Math.floor(Date.now() / 1000)): Record<string, string> {
    const hmac = createHmac('sha256', this.#secrets.SLACK_SIGNING_SECRET).update(`v0:${seconds}:${body}`);
    return { 'x-slack-request-timestamp': String(seconds), 'x-slack-signature': `v0=${hmac.digest('hex')}` };
  }

  /** Sends a frame on the open sockets, and returns the id of its envelope. */
  push(frame: object): string {
    const id = randomUUID();
    for (const socket of this.sockets.clients) socket.send(JSON.stringify({ envelope_id: id, ...frame }));
    return id;
  }

  override close(): void {
    for (const socket of this.sockets.clients) socket.terminate();
    this.sockets.close();
    super.close();
  }

  protected answer(
    { url, headers }: IncomingMessage,
    body: string,
    { bytes }: Form,
  ): Answer | Promise<Answer | 'hang up'> {
    const upload = this.uploads.get(/^\/upload\/(\w+)$/.exec(url ?? '')?.[1] ?? '');
    if (upload)
      return upload.length === bytes.length && Object.assign(upload, { bytes })
        ? { status: 200 }
        : { status: 400 };
    const [, fileId] = /^\/files-pri\/(\w+)\//.exec(url ?? '') ?? [];
    if (fileId) {
      const isLetIn =
        headers.authorization === `Bearer ${this.#secrets.SLACK_BOT_TOKEN}` &&
        this.scopes.includes('files:read');
      return isLetIn ? this.serve(fileId) : SIGN_IN_PAGE;
    }
    const opensSocket = url === '/api/apps.connections.open';
    if (
      !opensSocket &&
      !/^\/api\/(chat.postMessage|auth.test|users.info|files.info|files.\w+External|conversations.replies)$/.test(
        url ?? '',
      )
    )
      return refusal('unknown_method');
    const token = opensSocket ? this.#secrets.SLACK_APP_TOKEN : this.#secrets.SLACK_BOT_TOKEN;
    if (headers.authorization !== `Bearer ${token}`) return refusal('invalid_auth');
    if (opensSocket) {
      const { port } = this.sockets.address() as AddressInfo;
      return { status: 200, body: { ok: true, url: `ws://127.0.0.1:${port}` } };
    }
    if (url === '/api/auth.test') return { status: 200, body: { ok: true, user_id: SlackStandIn.BOT } };

    const message = Object.fromEntries(new URLSearchParams(body));
    if (url === '/api/users.info') {
      const user = { id: message.user, profile: { real_name: `Name of ${message.user}`, phone: '' } };
      return this.scopes.includes('users:read')
        ? { status: 200, body: { ok: true, user } }
        : refusal('missing_scope');
    }
    if (url?.endsWith('External')) return this.#upload(message);
    if (url === '/api/files.info') {
      if (!this.scopes.includes('files:read')) return refusal('missing_scope');
      const file = this.#fileInfo.get(message.file ?? '');
      return file ? { status: 200, body: { ok: true, file } } : refusal('file_not_found');
    }
    if (!message.channel) return refusal('channel_not_found');
    if (url === '/api/conversations.replies') {
      if (!this.scopes.includes(message.channel.startsWith('D') ? 'im:history' : 'channels:history'))
        return refusal('missing_scope');
      const parent = this.parents.find(({ channel, ts }) => channel === message.channel && ts === message.ts);
      return parent ? { status: 200, body: { ok: true, messages: [parent] } } : refusal('thread_not_found');
    }
    if (!message.text?.trim()) return refusal('no_text');
    if (message.text.length > MAX_TEXT_CHARS) return refusal('msg_too_long');
    if (!Blocks.safeParse(JSON.parse(message.blocks ?? '[]')).success) return refusal('invalid_blocks');
    this.posted.push(message);
    return { status: 200, body: { ok: true } };
  }

  /** The first and the last of an upload's three steps. */
  #upload({ filename: name, length, files, channel_id: channel }: Record<string, string>): Answer {
    if (!this.scopes.includes('files:write')) return refusal('missing_scope');
    if (name && length) {
      const id = `FUP${this.uploads.size}`;
      this.uploads.set(id, { name, length: Number(length) });
      return { status: 200, body: { ok: true, file_id: id, upload_url: `${this.url}/upload/${id}` } };
    }
    const upload = this.uploads.get(JSON.parse(files ?? '[]')[0]?.id);
    if (!upload?.bytes || upload.channel) return refusal('file_not_found');
    upload.channel = channel;
    return { status: 200, body: { ok: true } };
  }
}

const refusal = (error: string): Answer => ({ status: 200, body: { ok: false, error } });
