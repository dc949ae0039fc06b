import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { LoopbackServer, sendJson } from '../loopback.ts';

export interface Answer {
  status: number;
  body?: unknown;
  headers?: Record<string, string>;
}

/** A channel's server, which a test can make fail. */
export abstract class ChannelStandIn extends LoopbackServer {
  /** Sees each request's body first. It may wait, answer in the channel's place, or hang up. */
  trouble: (body: string) => Promise<Answer | 'hang up' | undefined> | Answer | 'hang up' | undefined = () =>
    undefined;

  protected async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await text(request);
    const answer = (await this.trouble(body)) ?? this.answer(request, body);
    if (answer === 'hang up') response.destroy();
    else sendJson(response, answer.status, answer.body ?? {}, answer.headers);
  }

  protected abstract answer(request: IncomingMessage, body: string): Answer;
}
