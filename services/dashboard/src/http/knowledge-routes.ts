// The routes of the Knowledge page. Managers have them, in their own apps.
import { DocumentIds, Id, MAX_DOCUMENT_CHARS, QuestionKeys, Refusal } from '@recado/contracts';
import type { Bus } from '@recado/platform';
import { acceptFiles, takeFile } from '@recado/platform/http/uploads';
import { MAX_FILE_MIB } from '@recado/readers/file-types';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { byRole } from './declare.ts';
import { Whole, words } from './schemas.ts';

const DOCUMENTS_PER_PAGE = 50;
const GROUPS_PER_PAGE = 20;
/** As many as `faq_lookup` gives a model. */
const HITS = 5;
const SAVE_TIMEOUT_MS = 120_000;

const Paged = z.object({ app: Id, offset: Whole.default(0) });
const Versioned = DocumentIds.extend({ version: Whole.default(0) });
const Edit = Versioned.extend({
  title: z.string().max(1_000),
  text: words(MAX_DOCUMENT_CHARS),
  answers: QuestionKeys.optional(),
});

export function knowledgeRoutes(server: FastifyInstance, bus: Bus): void {
  const { manager } = byRole(server);

  manager.get(
    '/api/knowledge',
    { query: Paged.extend({ text: z.string().max(255).optional() }) },
    async (filter) => ({
      ...(await bus.ask('documents.find', { ...filter, limit: DOCUMENTS_PER_PAGE })),
      perPage: DOCUMENTS_PER_PAGE,
    }),
  );
  manager.get('/api/knowledge/document', { query: DocumentIds }, (ids) => bus.ask('document.read', ids));
  manager.get('/api/knowledge/search', { query: z.object({ app: Id, query: words(1_000) }) }, (search) =>
    bus.ask('knowledge.search', { ...search, limit: HITS }),
  );
  const target = ({ docId }: { docId: string }): string => docId;
  manager.post(
    '/api/knowledge/save',
    { body: Edit, audit: 'document.saved', target },
    ({ title, text, ...edit }) =>
      bus.ask('document.change', { ...edit, document: { title: title || undefined, text } }),
  );
  manager.post('/api/knowledge/delete', { body: Versioned, audit: 'document.deleted', target }, (ids) =>
    bus.ask('document.change', { ...ids, document: null }),
  );

  manager.get('/api/knowledge/questions', { query: Paged, audit: 'questions.listed' }, async (page) => ({
    ...(await bus.ask('questions.list', { ...page, limit: GROUPS_PER_PAGE })),
    perPage: GROUPS_PER_PAGE,
  }));
  manager.post(
    '/api/knowledge/dismiss',
    { body: z.object({ app: Id, keys: QuestionKeys }), audit: 'questions.dismissed' },
    (questions) => bus.ask('questions.dismiss', questions),
  );

  server.register(async (scope) => uploadRoute(scope, bus));
}

/** The dashboard reads the file itself, so that only its text crosses the bus. */
function uploadRoute(scope: FastifyInstance, bus: Bus): void {
  type Query = z.infer<typeof Versioned>;
  acceptFiles(scope, {
    contentTypes: ['application/octet-stream'],
    maxMib: MAX_FILE_MIB,
    nameIn: ({ query }) => (query as Query).docId,
  });
  scope.put<{ Querystring: Query }>(
    '/api/knowledge/file',
    { schema: { querystring: Versioned }, config: { role: 'manager', audit: 'document.saved' } },
    async (request, reply) => {
      const { query } = request;
      if (!Buffer.isBuffer(request.body))
        throw new Refusal('invalid-request', "The body must be the file's bytes.");
      const gone = new AbortController();
      reply.raw.once('close', () => gone.abort());
      const { readUpload } = await import('@recado/readers/upload');
      const { document, warnings } = await readUpload(
        { name: query.docId, ...takeFile(request) },
        gone.signal,
      );
      await bus.ask('document.change', { ...query, document, isFile: true }, SAVE_TIMEOUT_MS);
      request.audited = { target: query.docId };
      return { warnings };
    },
  );
}
