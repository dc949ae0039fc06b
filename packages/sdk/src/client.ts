import { EventSourceParserStream } from 'eventsource-parser/stream';

export interface ClientOptions {
  url: string;
  key?: string;
}

export interface SessionAddress {
  app: string;
  user: string;
  session: string;
}

export interface Message {
  id: string;
  seq: number;
  status: string;
  final: boolean;
  reply?: { text: string };
  error?: { code: string };
}

export interface SessionEvent {
  author: string;
  turnComplete?: boolean;
  customMetadata?: { recado?: { messageId?: string; parentCall?: string; status?: string } };
  content?: {
    parts?: {
      text?: string;
      thought?: boolean;
      functionCall?: { name: string; args?: unknown };
      functionResponse?: { name: string; response?: unknown };
    }[];
  };
}

export type StreamItem =
  | { type: 'event'; seq: number; event: SessionEvent }
  | { type: 'token'; messageId: string; attempt: string; text: string };

/** Recado refused the request, or could not be reached, in which case there is no status. */
export class RecadoError extends Error {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

export class Client {
  constructor(private readonly options: ClientOptions) {}

  /** Sends a message. With `wait`, returns when it has its outcome or that many seconds have passed. */
  send(to: SessionAddress, message: { id?: string; text: string }, wait = 0): Promise<Message> {
    return this.json('POST', `${sessionPath(to)}/messages?wait=${wait}`, message);
  }

  async control(to: SessionAddress, action: 'finish' | 'cancel' | 'handback'): Promise<void> {
    await this.json('POST', `${sessionPath(to)}/${action}`);
  }

  /** The session's stored events after number `after`, then new events and tokens as they come. */
  async *stream(of: SessionAddress, after = 0, signal?: AbortSignal): AsyncGenerator<StreamItem> {
    const headers = { 'last-event-id': String(after) };
    const { body } = await this.request('GET', `${sessionPath(of)}/stream`, { headers, signal });
    if (!body) return;
    for await (const frame of body
      .pipeThrough(new TextDecoderStream())
      .pipeThrough(new EventSourceParserStream())) {
      const data = JSON.parse(frame.data);
      yield frame.event === 'token'
        ? { type: 'token', ...data }
        : { type: 'event', seq: Number(frame.id), event: data };
    }
  }

  status(): Promise<{ backlog: number | null; deadLetters: number }> {
    return this.json('GET', '/v1/status');
  }

  async json<Answer>(method: string, path: string, body?: unknown): Promise<Answer> {
    const init =
      body === undefined
        ? {}
        : { body: JSON.stringify(body), headers: { 'content-type': 'application/json' } };
    return (await this.request(method, path, init)).json() as Promise<Answer>;
  }

  async request(
    method: string,
    path: string,
    init: { body?: string; headers?: Record<string, string>; signal?: AbortSignal } = {},
  ): Promise<Response> {
    const { url, key } = this.options;
    const headers = { ...init.headers, ...(key && { authorization: `Bearer ${key}` }) };
    const response = await fetch(url.replace(/\/+$/, '') + path, { ...init, method, headers }).catch(
      (error: unknown) => {
        throw init.signal?.aborted
          ? error
          : new RecadoError(`Cannot reach Recado at ${new URL(url).origin}.`);
      },
    );
    if (response.ok) return response;
    const problem = (await response.json().catch(() => ({}))) as { detail?: string };
    throw new RecadoError(problem.detail ?? `Recado answered ${response.status}.`, response.status);
  }
}

export function userPath({ app, user }: Omit<SessionAddress, 'session'>): string {
  return `/v1/apps/${encodeURIComponent(app)}/users/${encodeURIComponent(user)}`;
}

const sessionPath = (to: SessionAddress): string =>
  `${userPath(to)}/sessions/${encodeURIComponent(to.session)}`;
