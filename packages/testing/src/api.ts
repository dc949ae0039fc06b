import { randomUUID } from 'node:crypto';
import { until } from './until.ts';

interface Answer {
  status: number;
  headers: Headers;
  text: string;
  // biome-ignore lint/suspicious/noExplicitAny: a test asserts on whatever came back
  body: any;
}

export const unique = (prefix: string): string => `${prefix}_${randomUUID().slice(0, 8)}`;

/** Plain HTTP, as any client would speak it. It shares no code with Recado's own client. */
export class Api {
  constructor(
    public url: string,
    readonly key?: string,
  ) {}

  /** A string body is sent as it is. */
  async request(
    method: string,
    path: string,
    body?: unknown,
    headers: Record<string, string> = {},
  ): Promise<Answer> {
    const response = await fetch(this.url + path, {
      method,
      body: typeof body === 'string' || body === undefined ? body : JSON.stringify(body),
      headers: {
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...(this.key && { authorization: `Bearer ${this.key}` }),
        ...headers,
      },
    });
    const text = await response.text();
    const isJson = /json/.test(response.headers.get('content-type') ?? '') && text !== '';
    return {
      status: response.status,
      headers: response.headers,
      text,
      body: isJson ? JSON.parse(text) : undefined,
    };
  }

  async get(path: string): Promise<Answer['body']> {
    const answer = await this.request('GET', path);
    if (answer.status !== 200) throw new Error(`GET ${path} gave ${answer.status}: ${answer.text}`);
    return answer.body;
  }

  /** Sends a message to a session's path, and returns it with its outcome. */
  async say(session: string, text: string, id?: string): Promise<Answer['body']> {
    const answer = await this.request('POST', `${session}/messages?wait=60`, { id, text });
    if (answer.status !== 200) throw new Error(`"${text}" gave ${answer.status}: ${answer.text}`);
    return answer.body;
  }

  /** Searches under a path that ends in `/memory` or `/knowledge`. */
  search(path: string, query: string): Promise<Answer['body']> {
    return this.get(`${path}?q=${encodeURIComponent(query)}`);
  }

  /** Waits until all accepted work is done, and returns the status. */
  settled(): Promise<Answer['body']> {
    return until('the backlog is empty', async () => {
      const status = await this.get('/v1/status');
      return status.backlog === 0 && status;
    });
  }

  async finish(session: string): Promise<void> {
    await this.request('POST', `${session}/finish`);
    await this.settled();
  }
}
