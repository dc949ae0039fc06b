import type { IncomingMessage, ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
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

/** A file that was sent to the channel. */
export interface Upload extends File {
  name: string;
}

/** A request's body as bytes, and its fields and files if it is a multipart form. */
export interface Form {
  bytes: Buffer;
  fields: Record<string, string>;
  files: Record<string, Upload>;
}

/** Node's own parser refuses the unquoted names that grammY writes, which Telegram takes. */
function parseForm(bytes: Buffer, contentType = ''): Form {
  const form: Form = { bytes, fields: {}, files: {} };
  const [, boundary] = /^multipart\/form-data; *boundary=(.+)$/.exec(contentType) ?? [];
  for (const part of boundary ? bytes.toString('latin1').split(`--${boundary}`).slice(1, -1) : []) {
    const at = part.indexOf('\r\n\r\n');
    const [head, content] = [
      Buffer.from(part.slice(0, at), 'latin1').toString(),
      Buffer.from(part.slice(at + 4, -2), 'latin1'),
    ];
    const [field = '', name, type = ''] = [
      /\bname="(.*?)"/,
      /filename="?([^"\r;]*)/,
      /content-type: *(.*)/i,
    ].map((pattern) => pattern.exec(head)?.[1]);
    if (name === undefined) form.fields[field] = content.toString();
    else form.files[field] = { name, type, bytes: content };
  }
  return form;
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
    const bytes = await buffer(request);
    const [body, form] = [bytes.toString(), parseForm(bytes, request.headers['content-type'])];
    const answer = (await this.trouble(body, request.url ?? '')) ?? (await this.answer(request, body, form));
    if (answer === 'hang up') response.destroy();
    else if (Buffer.isBuffer(answer.body)) response.writeHead(answer.status, answer.headers).end(answer.body);
    else sendJson(response, answer.status, answer.body ?? {}, answer.headers);
  }

  protected abstract answer(
    request: IncomingMessage,
    body: string,
    form: Form,
  ): Answer | Promise<Answer | 'hang up'>;
}
