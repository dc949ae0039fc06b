import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { LoopbackServer, sendJson } from '../loopback.ts';

export interface Answer {
  status: number;
  /** A buffer is sent as it is, with no length ahead of it. Anything else is sent as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
}

export interface File {
  bytes: Buffer;
  type: string;
}

type Trouble = Answer | 'hang up' | undefined;

/** A channel's server, which a test can make fail. */
export abstract class ChannelStandIn extends LoopbackServer {
  /** Sees each request first. It may wait, answer in the channel's place, or hang up. */
  trouble: (body: string, url: string) => Promise<Trouble> | Trouble = () => undefined;
  /** Sees each answer that a file is served with, and may do the same. */
  fileTrouble: () => Promise<Trouble> | Trouble = () => undefined;
  readonly #files = new Map<string, File>();

  calm(): void {
    this.trouble = () => undefined;
    this.fileTrouble = () => undefined;
  }

  protected keep(file: File): string {
    const id = String(7_000 + this.#files.size);
    this.#files.set(id, file);
    return id;
  }

  protected fileOf(id: string): File | undefined {
    return this.#files.get(id);
  }

  protected async serve(id: string): Promise<Answer | 'hang up'> {
    const file = this.#files.get(id);
    const found = file && { status: 200, body: file.bytes, headers: { 'content-type': file.type } };
    return (await this.fileTrouble()) ?? found ?? { status: 404 };
  }

  protected async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await text(request);
    const answer = (await this.trouble(body, request.url ?? '')) ?? (await this.answer(request, body));
    if (answer === 'hang up') response.destroy();
    else if (Buffer.isBuffer(answer.body)) response.writeHead(answer.status, answer.headers).end(answer.body);
    else sendJson(response, answer.status, answer.body ?? {}, answer.headers);
  }

  protected abstract answer(request: IncomingMessage, body: string): Answer | Promise<Answer | 'hang up'>;
}
