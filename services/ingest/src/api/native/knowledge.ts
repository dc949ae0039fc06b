import { Id, KnowledgeResults } from '@recado/contracts';
import { z } from 'zod';
import { changeDocument, listDocuments } from '../../knowledge/documents.ts';
import {
  ACCEPTED,
  Accepted,
  APP,
  type ApiContext,
  AppParams,
  type Router,
  SearchQuery,
  Words,
} from '../context.ts';

const NewDocument = z.object({ title: z.string().max(1_000).optional(), text: Words });

export function knowledgeRoutes(router: Router, api: ApiContext): void {
  const params = AppParams.extend({ docId: Id });
  const response = { 202: Accepted };

  router.put(
    `${APP}/knowledge/:docId`,
    {
      config: { role: 'manager', audit: 'document.saved' },
      schema: { summary: 'Add or replace a knowledge document', params, body: NewDocument, response },
    },
    async ({ params: ids, body }, reply) => {
      reply.request.audited = { target: ids.docId };
      await changeDocument(api, ids, body);
      return reply.code(202).send(ACCEPTED);
    },
  );

  router.delete(
    `${APP}/knowledge/:docId`,
    {
      config: { role: 'manager', audit: 'document.deleted' },
      schema: { summary: 'Delete a knowledge document', params, response },
    },
    async ({ params: ids }, reply) => {
      reply.request.audited = { target: ids.docId };
      await changeDocument(api, ids, null);
      return reply.code(202).send(ACCEPTED);
    },
  );

  router.get(
    `${APP}/documents`,
    {
      config: { role: 'manager' },
      schema: {
        summary: "List the ids of an app's knowledge documents",
        params: AppParams,
        querystring: z.object({ prefix: Id.optional() }),
        response: { 200: z.object({ documents: z.array(z.object({ docId: Id })) }) },
      },
    },
    async ({ params: { app }, query: { prefix = '' } }) => ({
      documents: await listDocuments(api.db, app, prefix),
    }),
  );

  router.get(
    `${APP}/knowledge`,
    {
      config: { role: 'manager' },
      schema: {
        summary: "Search an app's knowledge base",
        params: AppParams,
        querystring: SearchQuery,
        response: { 200: KnowledgeResults },
      },
    },
    ({ params: { app }, query: { q, limit } }, reply) =>
      api.bus.ask('knowledge.search', { app, query: q, limit }, undefined, api.signalFor(reply)),
  );
}
