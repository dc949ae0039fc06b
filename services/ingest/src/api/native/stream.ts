import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { type Event, encodeJson, SessionIds, sessionKey } from '@recado/contracts';
import { z } from 'zod';
import { Doorbell } from '../../inputs/doorbell.ts';
import { present } from '../../users/generations.ts';
import { type Door, type Router, SESSION } from '../door.ts';

const EVENTS_PER_READ = 200;
/** Keeps proxies from closing a quiet stream, and bounds the wait after a lost notice. */
const HEARTBEAT_MS = 5_000;

export function streamRoutes(router: Router, door: Door): void {
  router.get(
    `${SESSION}/stream`,
    {
      schema: {
        summary:
          "Follow a session: its stored events from the start or from Last-Event-ID, and the model's tokens",
        params: SessionIds,
        headers: z.looseObject({ 'last-event-id': z.coerce.number().int().nonnegative().default(0) }),
        produces: ['text/event-stream'],
      },
      exposeHeadRoute: false,
    },
    async ({ params: ids, headers }, reply) => {
      const signal = door.signalFor(reply);
      const response = reply.hijack().raw;
      response.writeHead(200, {
        'content-type': 'text/event-stream',
        'cache-control': 'no-store',
        'x-accel-buffering': 'no',
      });
      await follow(door, ids, headers['last-event-id'], response, signal);
      response.end();
    },
  );
}

async function follow(
  door: Door,
  ids: SessionIds,
  from: number,
  response: ServerResponse,
  signal: AbortSignal,
): Promise<void> {
  const doorbell = new Doorbell(signal);
  const stops = [
    door.bus.listen('appended', sessionKey(ids), doorbell.ring),
    door.bus.listen('token', sessionKey(ids), (token) => {
      // A client that has fallen behind misses tokens. It still gets the stored event with the whole text.
      if (!response.writableNeedDrain) response.write(`event: token\ndata: ${encodeJson(token)}\n\n`);
    }),
  ];

  for (let seq = from; !signal.aborted; ) {
    response.write(':\n\n');
    const { events, lastSeq } = await eventsAfter(door, ids, seq).catch(() => ({ events: [], lastSeq: 0 }));
    for (const event of events) response.write(`id: ${++seq}\nevent: event\ndata: ${encodeJson(event)}\n\n`);
    if (response.writableNeedDrain) await once(response, 'drain', { signal }).catch(() => {});
    if (seq >= lastSeq) await doorbell.wait(HEARTBEAT_MS);
  }
  for (const stop of stops) stop();
}

async function eventsAfter(
  door: Door,
  ids: SessionIds,
  after: number,
): Promise<{ events: Event[]; lastSeq: number }> {
  const found = await door.bus.ask('session.read', {
    ...(await present(door, ids)),
    after,
    limit: EVENTS_PER_READ,
  });
  return { events: found?.session.events ?? [], lastSeq: found?.lastSeq ?? 0 };
}
