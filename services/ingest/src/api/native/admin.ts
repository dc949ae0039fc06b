// Operator routes. They share ingest's port, under /v1/admin, and no API key opens them.
import { Operator } from '@recado/platform';
import { operatorRoutes } from '@recado/platform/http/operator-routes';
import { z } from 'zod';
import { findUnanswered, RetryCursor, retryMessage, Unanswered } from '../../inputs/retries.ts';
import { ACCEPTED, Accepted, type ApiContext, type Router } from '../context.ts';

const Retry = z.strictObject({
  since: z.iso.datetime({ offset: true }),
  dryRun: z.boolean().default(false),
  cursor: RetryCursor.optional().describe('The "next" of the previous answer'),
});

export function adminRoutes(router: Router, api: ApiContext): void {
  const { db, bus, store } = api;
  operatorRoutes(router, new Operator(bus));

  router.post(
    '/v1/admin/retry',
    {
      config: { audit: 'messages.retried' },
      schema: {
        summary: 'Retry one page of the failed messages after which their session has had no answer',
        body: Retry,
        response: { 200: z.object({ messages: z.array(Unanswered), next: RetryCursor.optional() }) },
      },
    },
    async (request) => {
      const { since, dryRun, cursor } = request.body;
      if (dryRun) request.audited = { action: 'messages.counted' };
      const page = await findUnanswered(db, cursor ?? [Date.parse(since), '', 0]);
      const messages = page.messages.filter(({ app }) => api.apps.has(app));
      // An operator's retry counts against no user's limit.
      const context = { ...api, limits: undefined };
      if (!dryRun) for (const { messageId, ...ids } of messages) await retryMessage(context, ids, messageId);
      return { ...page, messages };
    },
  );

  router.post(
    '/v1/admin/reindex',
    {
      config: { audit: 'memory.reindexed' },
      schema: { summary: 'Index every row of agent_memories again', response: { 202: Accepted } },
    },
    async (_request, reply) => {
      await store.transaction((tx) => tx.publish('reindex.requested', { from: 0 }));
      return reply.code(202).send(ACCEPTED);
    },
  );
}
