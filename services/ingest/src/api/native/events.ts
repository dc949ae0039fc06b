import { setTimeout as sleep } from 'node:timers/promises';
import { encodeJson, FEED_DATA } from '@recado/contracts';
import { z } from 'zod';
import { type Cursor, hasEventsAfter, readCursor, readPage, writeCursor } from '../../events/index.ts';
import { APP, type ApiContext, AppParams, type Router, requireApp } from '../context.ts';
import { WaitQuery } from './outcome.ts';

/** Readers that wait look on the same clock tick. A notice would be quicker, and would cost every turn a message. */
const LOOK_MS = 200;

const Query = z.object({
  after: z
    .string()
    .optional()
    .describe('The `next` of the last answer. Default: the oldest event that is kept'),
  wait: WaitQuery.shape.wait.describe('Seconds to wait, if there is no event yet'),
  limit: z.coerce.number().int().min(1).max(1_000).default(100),
});

const Event = z.union(
  Object.entries(FEED_DATA).map(([type, data]) =>
    z.object({ id: z.string(), type: z.literal(type), timestamp: z.string().describe('ISO 8601'), data }),
  ),
);

const Page = z.object({
  events: z.array(Event).describe('May gain types'),
  next: z.string().describe('Pass it as `after`. It is given even if there is no event'),
});

export function eventRoutes(router: Router, api: ApiContext): void {
  const { db, apps } = api;

  async function waitForEvents(
    app: string,
    cursor: Cursor,
    deadline: number,
    signal: AbortSignal,
  ): Promise<void> {
    do await sleep(LOOK_MS - (Date.now() % LOOK_MS));
    while (Date.now() < deadline && !signal.aborted && !(await hasEventsAfter(db, app, cursor)));
  }

  router.get(
    `${APP}/events`,
    {
      config: { role: 'manager', audit: 'events.listed' },
      schema: {
        summary: "Read an app's event feed from a cursor. A cursor that is too old is refused with 410",
        params: AppParams,
        querystring: Query,
        response: { 200: Page },
      },
      // The schema would drop or reorder fields, and an event is read exactly as it is posted.
      serializerCompiler: () => encodeJson,
    },
    async ({ params: { app }, query: { after, wait, limit } }, reply) => {
      requireApp(api, app);
      const deadline = Date.now() + wait * 1000;
      const signal = api.signalFor(reply);
      let page = await readPage(db, apps, {
        app,
        limit,
        after: after ? readCursor(app, after) : undefined,
      });
      while (page.events.length === 0 && Date.now() < deadline && !signal.aborted) {
        await waitForEvents(app, page.next, deadline, signal);
        page = await readPage(db, apps, {
          app,
          limit,
          after: { ...page.next, unreadSince: Date.now() },
        });
      }
      return { events: page.events as z.infer<typeof Event>[], next: writeCursor(app, page.next) };
    },
  );
}
