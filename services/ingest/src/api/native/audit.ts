import { AuditEntry, AuditFilter } from '@recado/contracts';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { findEntries } from '../../audit/index.ts';
import { APP, type ApiContext, AppParams, Cursor, linkNextPage, type Router } from '../context.ts';

const Query = AuditFilter.extend({
  cursor: Cursor.optional(),
  limit: z.coerce.number().int().min(1).max(1_000).default(100),
});
const Page = z.object({ entries: z.array(AuditEntry) });

export function appAuditRoute(router: Router, api: ApiContext): void {
  router.get(
    `${APP}/audit`,
    {
      config: { audit: false },
      schema: {
        summary: 'List who viewed or changed what in an app, newest first',
        params: AppParams,
        querystring: Query.omit({ app: true }),
        response: { 200: Page },
      },
    },
    ({ params: { app }, query }, reply) => {
      // An app's key must not read the trail of a deleted app of its name.
      const since = api.apps.has(app) ? api.apps.deletedAt(app) : undefined;
      return readPage(api, { ...query, app, since }, reply);
    },
  );
}

export function adminAuditRoute(router: Router, api: ApiContext): void {
  router.get(
    '/v1/admin/audit',
    {
      config: { audit: false },
      schema: {
        summary: 'List the whole audit trail, with sign-ins and changes to the staff, newest first',
        querystring: Query,
        response: { 200: Page },
      },
    },
    ({ query }, reply) => readPage(api, query, reply),
  );
}

async function readPage(
  { db }: ApiContext,
  { cursor, ...filter }: z.infer<typeof Query> & { since?: number },
  reply: FastifyReply,
): Promise<z.infer<typeof Page>> {
  const { entries, next } = await findEntries(db, { ...filter, before: cursor });
  if (next !== undefined) linkNextPage(reply, next);
  return { entries };
}
