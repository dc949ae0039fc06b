import { createHmac, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocketServer } from 'ws';
import { type Answer, ChannelStandIn } from './stand-in.ts';

const MAX_TEXT_CHARS = 4_000;

/** The methods of Slack's Web API that Recado calls, and the far end of Socket Mode. */
export class SlackStandIn extends ChannelStandIn {
  static readonly BOT = 'UBOT';

  readonly posted: Record<string, string>[] = [];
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

  protected answer({ url, headers }: IncomingMessage, body: string): Answer {
    const opensSocket = url === '/api/apps.connections.open';
    if (!opensSocket && !/^\/api\/(chat.postMessage|auth.test)$/.test(url ?? ''))
      return refusal('unknown_method');
    const token = opensSocket ? this.#secrets.SLACK_APP_TOKEN : this.#secrets.SLACK_BOT_TOKEN;
    if (headers.authorization !== `Bearer ${token}`) return refusal('invalid_auth');
    if (opensSocket) {
      const { port } = this.sockets.address() as AddressInfo;
      return { status: 200, body: { ok: true, url: `ws://127.0.0.1:${port}` } };
    }
    if (url === '/api/auth.test') return { status: 200, body: { ok: true, user_id: SlackStandIn.BOT } };

    const message = Object.fromEntries(new URLSearchParams(body));
    if (!message.channel) return refusal('channel_not_found');
    if (!message.text?.trim()) return refusal('no_text');
    if (message.text.length > MAX_TEXT_CHARS) return refusal('msg_too_long');
    this.posted.push(message);
    return { status: 200, body: { ok: true } };
  }
}

const refusal = (error: string): Answer => ({ status: 200, body: { ok: false, error } });
