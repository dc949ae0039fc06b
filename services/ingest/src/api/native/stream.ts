import { once } from 'node:events';
import type { OutgoingHttpHeaders } from 'node:http';
import { type Event, Refusal, SessionIds, sessionKey } from '@recado/contracts';
import { reserverFor, slicesOf } from '@recado/platform/http/responses';
import { type LogPage, readLog } from '@recado/platform/http/session-log';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Wakeup } from '../../inputs/wakeup.ts';
import { withGeneration } from '../../users/generations.ts';
import type { UserToken } from '../../users/tokens.ts';
import { gaplessTokens, seenEvent, seenId } from '../../users/view.ts';
import { FOR_TOKENS } from '../browser.ts';
import { type ApiContext, type Router, SESSION } from '../context.ts';
import { EVENT_STREAM, HEARTBEAT, toFrame } from '../event-stream.ts';
import type { Follower } from '../follow/log-poller.ts';

const HEARTBEAT_MS = 15_000;

export function streamRoutes(router: Router, api: ApiContext): void {
  router.get(
    `${SESSION}/stream`,
    {
      config: { ...FOR_TOKENS.config, role: 'staff', audit: 'session.viewed' },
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
      // This stream has no end of its own, so it ends with its token. One that follows a single reply does not.
      const signal = api.signalFor(reply, userToken?.expiresAt);
      const response = reply.hijack().raw;
      response.writeHead(200, { ...(reply.getHeaders() as OutgoingHttpHeaders), ...EVENT_STREAM });
      await follow(api, { ids, from: headers['last-event-id'], userToken }, reply, signal);
      // A client that is not reading would keep the connection open for ever.
      if (response.writableNeedDrain) response.destroy();
      else response.end();
    },
  );
}

async function follow(
  api: ApiContext,
  { ids, from, userToken }: { ids: SessionIds; from: number; userToken?: UserToken },
  reply: FastifyReply,
  signal: AbortSignal,
): Promise<void> {
  const response = reply.raw;
  const wakeup = new Wakeup(signal);
  const isGapless = gaplessTokens();
  const follower: Follower = { seq: from, notify: wakeup.notify };
  let isInFrame = false;
  let toldLogId: string | undefined;
  const stops = [
    api.logPoller.watch(ids, follower),
    api.bus.listen('appended', sessionKey(ids), wakeup.notify),
    api.bus.listen('token', sessionKey(ids), (token) => {
      // A client that has fallen behind misses tokens. It still gets the stored event with the whole text.
      if (isInFrame || response.writableNeedDrain || (userToken && !isGapless(token))) return;
      const { messageId, attempt, text } = token;
      const shown = { messageId: userToken ? seenId(messageId) : messageId, attempt, text };
      response.write(`event: token\n${toFrame(shown)}`);
    }),
  ];

  async function write(frames: string): Promise<void> {
    isInFrame = true;
    for (const slice of slicesOf(frames, response))
      if (!response.write(slice)) await once(response, 'drain', { signal });
    isInFrame = false;
  }

  function toEventFrame(event: Event): string {
    const seq = ++follower.seq;
    const shown = userToken ? seenEvent(event) : event;
    return shown ? `id: ${seq}\nevent: event\n${toFrame(shown)}` : '';
  }

  /** A page that keeps a copy of the log learns from this frame that the session has been deleted. */
  function onPage({ logId: id = '', lastSeq: length }: Pick<LogPage, 'logId' | 'lastSeq'>): void {
    follower.length = length;
    if (userToken && id !== toldLogId) response.write(`event: log\n${toFrame({ id, length })}`);
    toldLogId = id;
  }

  /** Gives false if the stream must end: a frame was cut short, or the token's user has been erased. */
  async function writeNewEvents(): Promise<boolean> {
    try {
      const ref = await withGeneration(api, ids);
      if (userToken && ref.generation !== userToken.generation) return false;
      follower.generation = ref.generation;
      for await (const events of readLog(api.bus, ref, reserverFor(reply), { after: follower.seq, onPage }))
        await write(events.map(toEventFrame).join(''));
    } catch (error) {
      if (error instanceof Refusal && error.code === 'not-found') onPage({ lastSeq: 0 });
      else follower.generation = undefined;
    }
    return !isInFrame;
  }

  for (let mustRead = true; !signal.aborted; mustRead = await wakeup.wait(HEARTBEAT_MS)) {
    if (!response.writableNeedDrain) response.write(HEARTBEAT);
    if (mustRead && !(await writeNewEvents())) break;
  }
  for (const stop of stops) stop();
}
