import { DocumentIds, Id, KnowledgeResults } from '@recado/contracts';
import { acceptFiles, takeFile } from '@recado/platform/http/uploads';
import { CONTENT_TYPES, MAX_FILE_MIB } from '@recado/readers/file-types';
import { jsonSchemaTransform } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { changeDocument, listDocuments, readDocument, saveFile } from '../../knowledge/index.ts';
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
const Saved = Accepted.extend({
  warnings: z.array(z.string()).optional().describe('What was left out of a file, or guessed'),
});

export function knowledgeRoutes(router: Router, api: ApiContext): void {
  const params = DocumentIds;
  const response = { 202: Accepted };

  router.register(async (scope: Router) => saveRoute(scope, api));

  router.get(
    `${APP}/knowledge/:docId`,
    {
      config: { role: 'manager' },
      schema: {
        summary: 'Read a knowledge document',
        params,
        response: { 200: z.object({ title: z.string().describe('Empty if it has none'), text: z.string() }) },
      },
    },
    ({ params: ids }) => readDocument(api.db, ids),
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

function saveRoute(scope: Router, api: ApiContext): void {
  acceptFiles(scope, {
    contentTypes: CONTENT_TYPES,
    maxMib: MAX_FILE_MIB,
    nameIn: ({ params }) => (params as DocumentIds).docId,
  });
  scope.put(
    `${APP}/knowledge/:docId`,
    {
      config: { role: 'manager', audit: 'document.saved', swaggerTransform: withFileBodies },
      schema: {
        summary: "Add or replace a knowledge document, from JSON or from a file's bytes",
        params: DocumentIds,
        body: NewDocument,
        response: { 202: Saved },
      },
      // The body's schema is that of JSON, and does not hold for a file.
      attachValidation: true,
    },
    async (request, reply) => {
      const { params: ids, validationError } = request;
      const isFile = Buffer.isBuffer(request.body);
      if (validationError && !(isFile && validationError.validationContext === 'body')) throw validationError;
      request.audited = { target: ids.docId };
      if (!isFile) {
        await changeDocument(api, ids, request.body);
        return reply.code(202).send(ACCEPTED);
      }
      const signal = api.signalFor(reply);
      const { readUpload } = await import('@recado/readers/upload');
      const { document, warnings } = await readUpload({ name: ids.docId, ...takeFile(request) }, signal);
      await saveFile(api, ids, document);
      return reply.code(202).send({ ...ACCEPTED, warnings: warnings.length > 0 ? warnings : undefined });
    },
  );
}

/** Adds the files' types to the route's body in the OpenAPI document. */
const withFileBodies: typeof jsonSchemaTransform = (route) => {
  const { schema, url } = jsonSchemaTransform(route);
  const files = CONTENT_TYPES.map((type) => [type, { schema: { type: 'string', format: 'binary' } }]);
  const content = { 'application/json': { schema: schema.body }, ...Object.fromEntries(files) };
  return { url, schema: { ...schema, body: { content } } };
};
