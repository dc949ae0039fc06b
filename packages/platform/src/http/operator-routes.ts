// Dead letters and replay over HTTP. Ingest has these routes for the command line, and the dashboard for its pages.
import { Count, DeadLetter, Id, SERVICES, userKey } from '@recado/contracts';
import type { FastifyInstance } from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import { z } from 'zod';
import type { Operator } from '../operations/operator.ts';

const MAX_DEAD_LETTERS = 1_000;

const silent = z.array(z.enum(SERVICES)).describe('The services that did not answer');
const oneOf = (...fields: string[]): [(body: Record<string, unknown>) => boolean, string] => [
  (body) => fields.filter((field) => body[field] !== undefined).length === 1,
  `needs exactly one of ${fields.join(', ')}`,
];

const Chosen = z
  .strictObject({
    ids: z.array(z.guid()).min(1).max(MAX_DEAD_LETTERS).optional(),
    all: z.literal(true).optional(),
  })
  .refine(...oneOf('ids', 'all'));

const Replay = z
  .strictObject({
    service: z.enum(SERVICES),
    all: z.literal(true).optional(),
    since: z.iso.datetime({ offset: true }).optional(),
    session: Id.optional(),
    app: Id.optional(),
    user: Id.optional().describe(
      'With "app", whose session it is. Needed if several users have one with that id',
    ),
    dryRun: z.boolean().default(false),
    cursor: z.string().optional(),
  })
  .refine(...oneOf('all', 'since', 'session'))
  .refine(
    ({ session, app, user }) => (app ?? user) === undefined || Boolean(session && app && user),
    'takes app and user only together, and with a session',
  );

export function operatorRoutes(server: FastifyInstance, operator: Operator): void {
  const router = server.withTypeProvider<ZodTypeProvider>();

  router.get(
    '/v1/admin/dead-letters',
    {
      schema: {
        summary: 'List dead letters, newest first',
        querystring: z.object({ limit: z.coerce.number().int().min(1).max(MAX_DEAD_LETTERS).default(100) }),
        response: { 200: z.object({ deadLetters: z.array(DeadLetter), silent }) },
      },
    },
    ({ query }) => operator.deadLetters(query.limit),
  );

  router.post(
    '/v1/admin/dead-letters/retry',
    {
      config: { audit: 'dead_letters.retried' },
      schema: {
        summary: 'Give dead letters a fresh set of attempts',
        body: Chosen,
        response: { 200: z.object({ retried: z.array(z.string()), silent }) },
      },
    },
    ({ body }) => operator.retry(body.ids),
  );

  router.post(
    '/v1/admin/dead-letters/dismiss',
    {
      config: { audit: 'dead_letters.dismissed' },
      schema: {
        summary: "Give up on replies and events that were refused. A reply's delivery stays failed",
        body: Chosen,
        response: { 200: z.object({ dismissed: z.array(z.string()), silent }) },
      },
    },
    ({ body }) => operator.dismiss(body.ids),
  );

  router.post(
    '/v1/admin/replay',
    {
      config: { audit: 'facts.replayed' },
      schema: {
        summary: 'Replay one page of stored records to a service, or with dryRun count them all',
        body: Replay,
        response: {
          200: z.object({
            count: Count,
            next: z.string().optional().describe('The cursor of the next page'),
          }),
        },
      },
    },
    async (request) => {
      const { service, since, session, app, user, dryRun, cursor } = request.body;
      request.audited = { target: service, ...(dryRun && { action: 'facts.counted' }) };
      const filter = {
        receiver: service,
        session,
        owner: app && user && userKey({ app, user }),
        since: since ? Math.max(0, Date.parse(since)) : undefined,
      };
      if (session && !user && !cursor) await operator.requireOneSession(filter);
      return dryRun ? { count: await operator.countReplay(filter) } : operator.replay(filter, cursor);
    },
  );
}
