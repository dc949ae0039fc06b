// Follows a session's events and tokens, across broken connections.
import { type EventSourceMessage, EventSourceParserStream } from 'eventsource-parser/stream';
import { RecadoError } from './error.ts';
import { type Http, RECONNECTING } from './http.ts';
import { sessionPath } from './paths.ts';
import type { SessionAddress, StreamItem, StreamOptions } from './types.ts';

export async function* streamSession(
  http: Http,
  of: SessionAddress,
  { after = 0, signal }: StreamOptions = {},
): AsyncGenerator<StreamItem> {
  const path = `${sessionPath(of)}/stream`;
  for (let seq = after; ; ) {
    const headers = { 'last-event-id': String(seq) };
    const response = await http.withRetries(() => http.request('GET', path, { headers, signal }), { signal });
    for await (const { event, id, data } of readFrames(response)) {
      signal?.throwIfAborted();
      if (event === 'token') yield { type: 'token', ...JSON.parse(data) };
      if (event !== 'event') continue;
      seq = Number(id);
      yield { type: 'event', seq, event: JSON.parse(data) };
    }
    signal?.throwIfAborted();
    await new Promise((resolve) => setTimeout(resolve, RECONNECTING.minTimeout));
  }
}

/** Ends when the connection does, however that happens. */
async function* readFrames({ body, headers }: Response): AsyncGenerator<EventSourceMessage> {
  if (!body || !headers.get('content-type')?.startsWith('text/event-stream'))
    throw new RecadoError('The answer is not a stream of events. Is "url" the address of the API?');
  try {
    yield* body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
  } catch {
    // The caller connects again, and learns then if Recado is away.
  }
}
