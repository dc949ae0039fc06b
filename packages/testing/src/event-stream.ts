// What Anthropic's Messages API and OpenAI's Responses API have in common: one route, and a stream of named events.
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { hasLoneSurrogate, LoopbackServer, sendJson } from './loopback.ts';

export interface Said {
  /** An empty one is a thought that is all signature. */
  thought?: string;
  text?: string;
  calls?: { name: string; args: unknown }[];
  /** The provider's own word for an early stop. With null the stream is cut. */
  stop?: string | null;
  /** The type or code of an error that comes after the words. */
  breaksWith?: string;
}

interface Failure {
  status: number;
  message?: string;
  code?: string;
  headers?: Record<string, string>;
}

export interface Asked<Request> {
  request: Request;
  /** The user's latest message. */
  message: string;
  /** What tools have returned since that message. */
  results: unknown[];
}

export interface NamedEvent {
  type: string;
  [field: string]: unknown;
}

export abstract class EventStreamStandIn<Request> extends LoopbackServer {
  script: (asked: Asked<Request>) => Said | Failure | Promise<Said | Failure> = () => ({ text: 'ok' });
  readonly asked: Asked<Request>[] = [];
  /** Why requests were refused. A test of Recado expects this to stay empty. */
  readonly refusals: string[] = [];

  protected abstract readonly path: string;
  protected abstract admits(headers: IncomingHttpHeaders): boolean;
  protected abstract refusalOf(request: Request, headers: IncomingHttpHeaders): string | undefined;
  protected abstract askedIn(request: Request): Asked<Request>;
  protected abstract eventsOf(said: Said, request: Request): NamedEvent[];

  protected async handle(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const fail = ({ status, message = 'Scripted failure', code, headers }: Failure): void =>
      sendJson(response, status, { type: 'error', error: { type: code ?? 'error', code, message } }, headers);

    const request = (await json(incoming)) as Request;
    if (incoming.url !== this.path) return fail({ status: 404 });
    if (!this.admits(incoming.headers))
      return fail({ status: 401, message: `Wrong key: ${incoming.rawHeaders}` });
    const refusal = hasLoneSurrogate(request)
      ? 'The body is not valid JSON'
      : this.refusalOf(request, incoming.headers);
    if (refusal) {
      this.refusals.push(refusal);
      return fail({ status: 400, message: refusal });
    }

    const asked = this.askedIn(request);
    this.asked.push(asked);
    const reply = await this.script(asked);
    if ('status' in reply) return fail(reply);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of this.eventsOf(reply, request))
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end();
  }
}
