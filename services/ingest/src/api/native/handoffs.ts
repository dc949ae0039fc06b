import { sql } from '@recado/platform';
import { z } from 'zod';
import { findHandoffs } from '../../handoffs/store.ts';
import { APP, type ApiContext, AppParams, Cursor, linkNextPage, type Router } from '../context.ts';

const Listed = z.object({
  userId: z.string(),
  sessionId: z.string(),
  reason: z.string().optional(),
  since: z.string().describe('When it was handed off'),
  waitingSince: z.string().optional().describe('Absent while a person has had the last word'),
  assignee: z.string().optional().describe('The name of the person who has it'),
});

const iso = (ms: number): string => new Date(ms).toISOString();

export function handoffRoutes(router: Router, { db }: ApiContext): void {
  router.get(
    `${APP}/handoffs`,
    {
      config: { role: 'staff', audit: 'handoffs.listed' },
      schema: {
        summary: 'List the sessions that are with a person, longest wait first',
        params: AppParams,
        querystring: z.object({
          cursor: Cursor.optional(),
          limit: z.coerce.number().int().min(1).max(1_000).default(1_000),
        }),
        response: { 200: z.object({ handoffs: z.array(Listed) }) },
      },
    },
    async ({ params: { app }, query: { cursor: offset = 0, limit } }, reply) => {
      const found = await findHandoffs(db, sql`app = ${app}`, { limit: limit + 1, offset });
      if (found.length > limit) linkNextPage(reply, offset + limit);
      return {
        handoffs: found.slice(0, limit).map(({ user, session, reason, since, waitingSince, assignee }) => ({
          userId: user,
          sessionId: session,
          reason,
          assignee,
          since: iso(since),
          waitingSince: waitingSince === undefined ? undefined : iso(waitingSince),
        })),
      };
    },
  );
}
