import { once } from 'node:events';
import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { type Event, SessionIds, sessionKey } from '@recado/contracts';
import { z } from 'zod';
import { Wakeup } from '../../inputs/wakeup.ts';
import { present } from '../../users/generations.ts';
import type { UserToken } from '../../users/tokens.ts';
import { gaplessTokens, seenEvent, seenId } from '../../users/view.ts';
import { FOR_TOKENS } from '../browser.ts';
import { type ApiContext, type Router, SESSION } from '../context.ts';
import { EVENT_STREAM, HEARTBEAT, toFrame } from '../event-stream.ts';
import type { Follower } from '../follow/log-poller.ts';

const EVENTS_PER_READ = 200;
const HEARTBEAT_MS = 15_000;

export function streamRoutes(router: Router, api: ApiContext): void {
  router.get(
    `${SESSION}/stream`,
    {
      ...FOR_TOKENS,
      schema: {
        summary:
          "Follow a session: its stored events from the start or from Last-Event-ID, and the model's tokens",
        params: SessionIds,
        headers: z.looseObject({ 'last-event-id': z.coerce.number().int().nonnegative().default(0) }),
        produces: ['text/event-stream'],
      },
      exposeHeadRoute: false,
    },
    async ({ params: ids, headers, userToken }, reply) => {
      const signal = api.signalFor(reply);
      const response = reply.hijack().raw;
      response.writeHead(200, { ...(reply.getHeaders() as OutgoingHttpHeaders), ...EVENT_STREAM });
      await follow(api, { ids, from: headers['last-event-id'], userToken }, response, signal);
      response.end();
    },
  );
}

async function follow(
  api: ApiContext,
  { ids, from, userToken }: { ids: SessionIds; from: number; userToken?: UserToken },
  response: ServerResponse,
  signal: AbortSignal,
): Promise<void> {
  const wakeup = new Wakeup(signal);
  const isGapless = gaplessTokens();
  const follower: Follower = { seq: from, notify: wakeup.notify };
  const stops = [
    api.logPoller.watch(ids, follower),
    api.bus.listen('appended', sessionKey(ids), wakeup.notify),
    api.bus.listen('token', sessionKey(ids), (token) => {
      // A client that has fallen behind misses tokens. It still gets the stored event with the whole text.
      if (response.writableNeedDrain || (userToken && !isGapless(token))) return;
      const { messageId, attempt, text } = token;
      const shown = { messageId: userToken ? seenId(messageId) : messageId, attempt, text };
      response.write(`event: token\n${toFrame(shown)}`);
    }),
  ];

  for (let mustRead = true; !signal.aborted; ) {
    response.write(HEARTBEAT);
    if (mustRead) {
      const {
        events = [],
        lastSeq = 0,
        generation,
      } = await eventsAfter(api, ids, follower.seq).catch((): Page => ({}));
      follower.generation = generation;
      if (userToken && generation !== undefined && generation !== userToken.generation) break;
      for (const event of events) {
        const [seq, shown] = [++follower.seq, userToken ? seenEvent(event) : event];
        if (shown) response.write(`id: ${seq}\nevent: event\n${toFrame(shown)}`);
      }
      if (response.writableNeedDrain) await once(response, 'drain', { signal }).catch(() => {});
      if (follower.seq < lastSeq) continue;
    }
    mustRead = await wakeup.wait(HEARTBEAT_MS);
  }
  for (const stop of stops) stop();
}

type Page = { events?: Event[]; lastSeq?: number; generation?: number };

async function eventsAfter(api: ApiContext, ids: SessionIds, after: number): Promise<Page> {
  const ref = await present(api, ids);
  const found = await api.bus.ask('session.read', { ...ref, after, limit: EVENTS_PER_READ });
  return { events: found?.session.events, lastSeq: found?.lastSeq, generation: ref.generation };
}
