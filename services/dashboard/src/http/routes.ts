// The routes behind the pages. They change with the pages, and are no part of the public API.
import {
  Control,
  Count,
  Decision,
  EntryText,
  Id,
  Lack,
  LackFilter,
  SessionFilter,
  SessionIds,
  UserIds,
} from '@recado/contracts';
import type { PingingBus } from '@recado/platform';
import { clean, isBlank } from '@recado/text';
import type { FastifyInstance } from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { decide, readApprovals } from '../views/approvals.ts';
import { overviewReader } from '../views/overview.ts';
import { readPrompt } from '../views/prompt.ts';
import { readProgress, readSessions, readTimeline, readUpcoming } from '../views/session.ts';
import { Period, periodStart, spendingReader, totalsReader } from '../views/totals.ts';
import { readUserCounts } from '../views/user-counts.ts';

const SESSIONS_PER_PAGE = 50;
const HITS = 20;
const MAX_TEXT_CHARS = 100_000;
const MAX_REASON_CHARS = 10_000;
const EXPORT_TIMEOUT_MS = 120_000;

const Text = z
  .string()
  .max(MAX_TEXT_CHARS)
  .refine((text) => !isBlank(text), 'must not be blank');

const Unanswered = LackFilter.extend({
  lacks: z
    .string()
    .transform((lacks) => lacks.split(','))
    .pipe(z.array(Lack).max(Lack.options.length)),
  error: z.string().max(1_000).transform(clean).optional(),
  since: Period.optional(),
});

export function pageRoutes(server: FastifyInstance, bus: PingingBus): void {
  const router = server.withTypeProvider<ZodTypeProvider>();

  router.get('/api/overview', overviewReader(bus));
  router.get('/api/totals', totalsReader(bus));
  const readSpending = spendingReader(bus);
  router.get('/api/spending', { schema: { querystring: z.object({ since: Period }) } }, ({ query }) =>
    readSpending(query.since),
  );
  router.get('/api/apps', () => bus.ask('apps.list', {}));

  router.get('/api/unanswered', { schema: { querystring: Unanswered } }, ({ query: { since, ...filter } }) =>
    bus.ask('unanswered.find', {
      ...filter,
      since: since ? periodStart(since) : 0,
      limit: SESSIONS_PER_PAGE,
    }),
  );
  router.post('/api/session/retry', { schema: { body: SessionIds } }, async ({ body }) => ({
    retried: await bus.ask('session.retry', body),
  }));

  router.get('/api/sessions', { schema: { querystring: SessionFilter } }, ({ query }) =>
    readSessions(bus, { ...query, limit: SESSIONS_PER_PAGE }),
  );
  router.get('/api/session', { schema: { querystring: SessionIds } }, ({ query }) =>
    readProgress(bus, query),
  );
  router.get('/api/session/upcoming', { schema: { querystring: SessionIds } }, ({ query }) =>
    readUpcoming(bus, query),
  );
  router.get('/api/session/spending', { schema: { querystring: SessionIds } }, ({ query }) =>
    bus.ask('messages.ofSession', query),
  );
  router.get(
    '/api/timeline',
    { schema: { querystring: SessionIds.extend({ upTo: z.coerce.number().pipe(Count).optional() }) } },
    ({ query: { upTo, ...ids } }) => readTimeline(bus, ids, upTo),
  );
  const ofCall = { schema: { querystring: SessionIds.extend({ eventId: z.string() }) } };
  router.get('/api/prompt', ofCall, ({ query }) => bus.ask('prompt.shown', query));
  router.get('/api/prompt/text', ofCall, ({ query }) => readPrompt(bus, query));
  router.post('/api/message', { schema: { body: SessionIds.extend({ id: Id, text: Text }) } }, ({ body }) =>
    bus.ask('message.send', body),
  );
  router.post('/api/retry', { schema: { body: SessionIds.extend({ id: Id }) } }, ({ body }) =>
    bus.ask('message.retry', body),
  );
  router.post(
    '/api/control',
    {
      schema: {
        body: SessionIds.extend({
          control: Control,
          reason: Text.max(MAX_REASON_CHARS).optional(),
          upTo: Id.optional(),
        }),
      },
    },
    ({ body }) => bus.ask('session.control', body),
  );
  router.post(
    '/api/reply',
    { schema: { body: SessionIds.extend({ id: Id, text: Text, author: Id.optional() }) } },
    ({ body }) => bus.ask('reply.send', body),
  );
  router.get('/api/waits', { schema: { querystring: SessionIds } }, ({ query }) =>
    bus.ask('waits.list', query),
  );

  router.get('/api/approvals', () => readApprovals(bus));
  router.get('/api/approvals/count', async () => ({ pending: await bus.ask('approvals.count', {}) }));
  router.post(
    '/api/decision',
    { schema: { body: Decision.extend({ app: Id, id: Id, by: Id }) } },
    ({ body }) => decide(bus, body),
  );

  router.get(
    '/api/memory',
    { schema: { querystring: UserIds.extend({ query: Text }) } },
    async ({ query: { query, ...ids } }) =>
      bus.ask('memory.explain', { ...(await bus.ask('user.present', ids)), query, limit: HITS }),
  );
  router.get('/api/profile', { schema: { querystring: UserIds } }, async ({ query }) =>
    bus.ask('profile.read', { ...(await bus.ask('user.present', query)), history: true }),
  );
  router.post(
    '/api/profile',
    { schema: { body: UserIds.extend({ id: Id, text: EntryText.nullable() }) } },
    ({ body }) => bus.ask('profile.edit', body),
  );
  router.post('/api/forget', { schema: { body: SessionIds } }, ({ body }) => bus.ask('session.forget', body));
  router.get('/api/user/counts', { schema: { querystring: UserIds } }, ({ query }) =>
    readUserCounts(bus, query),
  );
  router.get('/api/export', { schema: { querystring: UserIds } }, async ({ query }, reply) =>
    reply.type('application/json').send(await bus.ask('user.export', query, EXPORT_TIMEOUT_MS)),
  );
  router.post('/api/erase', { schema: { body: UserIds } }, ({ body }) => bus.ask('user.erase', body));
}
