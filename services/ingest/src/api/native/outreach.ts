import {
  Delivery,
  Id,
  Moment,
  OutreachProgress,
  OutreachRecipient,
  Refusal,
  Template,
} from '@recado/contracts';
import { z } from 'zod';
import { createOutreach } from '../../outreach/create.ts';
import { listOutreaches, listRecipients, readOutreach, stopOutreach } from '../../outreach/progress.ts';
import { Recipient } from '../../outreach/recipients.ts';
import {
  APP,
  type ApiContext,
  AppParams,
  Cursor,
  linkNextPage,
  type Router,
  requireApp,
  Words,
} from '../context.ts';

const MAX_RECIPIENTS = 250_000;
const MAX_TEXT_CHARS = 10_000;
const FAILURES_SHOWN = 100;
const OUTREACHES_LISTED = 100;

const NewOutreach = z.object({
  channel: Id,
  template: Template.optional().describe(
    'An approved template of WhatsApp. Other channels are sent the text',
  ),
  text: Words.max(MAX_TEXT_CHARS).describe(
    'The words as they are sent, with {{1}} for the first of the params',
  ),
  at: Moment.optional().describe('An ISO time with its offset. Default: now'),
  expiresAt: Moment.optional().describe('Nothing is sent after this. Default: a day after it is due'),
  recipients: z.array(Recipient).min(1).max(MAX_RECIPIENTS),
});

const Progress = OutreachProgress.extend({
  failures: z.array(OutreachRecipient).describe(`The first ${FAILURES_SHOWN} recipients that failed`),
});

export function outreachRoutes(router: Router, api: ApiContext): void {
  const { db } = api;
  const path = `${APP}/outreach/:id`;
  const params = AppParams.extend({ id: Id });

  const read = async (app: string, id: string): Promise<z.infer<typeof Progress>> => ({
    ...(await readOutreach(db, app, id)),
    failures: await listRecipients(db, app, id, { status: 'failed', limit: FAILURES_SHOWN }),
  });

  router.put(
    path,
    {
      config: { role: 'manager', audit: 'outreach.started' },
      schema: {
        summary: 'Write first, to one person or to many. The same request again is a repeat',
        params,
        body: NewOutreach,
        response: { 202: Progress },
      },
    },
    async ({ params: { app, id }, body }, reply) => {
      requireApp(api, app);
      const channels = [...(api.channels.get(app)?.keys() ?? [])];
      if (!channels.includes(body.channel))
        throw new Refusal(
          'invalid-request',
          `The app has no channel "${body.channel}". It has: ${channels.join(', ') || 'none'}.`,
        );
      reply.request.audited = { target: id };
      await createOutreach(api, app, id, body);
      // If this fails, the next sweep starts it.
      await api.queuePeriodicJobs().catch(() => {});
      return reply.code(202).send(await read(app, id));
    },
  );

  router.get(
    path,
    {
      config: { role: 'manager' },
      schema: { summary: "Read an outreach's progress", params, response: { 200: Progress } },
    },
    ({ params: { app, id } }) => read(app, id),
  );

  router.delete(
    path,
    {
      config: { role: 'manager', audit: 'outreach.stopped' },
      schema: { summary: 'Stop the rest of an outreach', params, response: { 200: Progress } },
    },
    async (request) => {
      const { app, id } = request.params;
      request.audited = { target: id };
      await db.transaction((tx) => stopOutreach(tx, app, id));
      return read(app, id);
    },
  );

  router.get(
    `${path}/recipients`,
    {
      config: { role: 'manager', audit: 'recipients.listed' },
      schema: {
        summary: 'List what became of each recipient, in the order of the list',
        params,
        querystring: z.object({
          status: Delivery.shape.status.optional(),
          cursor: Cursor.optional(),
          limit: z.coerce.number().int().min(1).max(1_000).default(100),
        }),
        response: { 200: z.object({ recipients: z.array(OutreachRecipient) }) },
      },
    },
    async ({ params: { app, id }, query: { status, cursor, limit } }, reply) => {
      const found = await listRecipients(db, app, id, { status, after: cursor, limit: limit + 1 });
      if (found.length > limit) linkNextPage(reply, found[limit - 1]?.place ?? 0);
      return { recipients: found.slice(0, limit) };
    },
  );

  router.get(
    `${APP}/outreach`,
    {
      config: { role: 'manager' },
      schema: {
        summary: `List the app's latest ${OUTREACHES_LISTED} outreaches, newest first`,
        params: AppParams,
        response: { 200: z.object({ outreaches: z.array(OutreachProgress) }) },
      },
    },
    async ({ params: { app } }) => ({
      outreaches: (await listOutreaches(db, [app], OUTREACHES_LISTED)).map(
        ({ app: _app, ...progress }) => progress,
      ),
    }),
  );
}
