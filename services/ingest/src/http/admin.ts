// Operator routes. They share ingest's port, under /v1/admin, and no API key opens them.
import { Operator } from '@recado/platform';
import { operatorRoutes } from '@recado/platform/http/operator-routes';
import { ACCEPTED, Accepted, type Door, type Router } from './route.ts';

export function adminRoutes(router: Router, { bus, mailbox }: Door): void {
  operatorRoutes(router, new Operator(bus));

  router.post(
    '/v1/admin/reindex',
    { schema: { summary: 'Index every row of agent_memories again', response: { 202: Accepted } } },
    async (_request, reply) => {
      await mailbox.transaction((tx) => tx.tell('reindex.requested', { from: 0 }));
      return reply.code(202).send(ACCEPTED);
    },
  );
}
