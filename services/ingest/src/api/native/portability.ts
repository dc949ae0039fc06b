import { decodeSessions, Profile, Refusal, readSessions, Session, UserIds } from '@recado/contracts';
import { reserverFor } from '@recado/platform/http/responses';
import { z } from 'zod';
import { exportUser } from '../../users/export.ts';
import { withGeneration } from '../../users/generations.ts';
import { importSessions } from '../../users/import.ts';
import { ACCEPTED, Accepted, type ApiContext, type Router, USER } from '../context.ts';
import { sendJsonPieces } from '../event-stream.ts';

const SESSION_TYPES = ['application/json', 'application/jsonl', 'application/x-ndjson'];
const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Needs a Fastify scope of its own, since an import's body may be JSON Lines. */
export function portabilityRoutes(router: Router, api: ApiContext): void {
  const params = UserIds;

  router.removeAllContentTypeParsers();
  router.addContentTypeParser(SESSION_TYPES, { parseAs: 'buffer' }, async (_request: unknown, body: Buffer) =>
    decodeSessions(decodeUtf8(body)),
  );

  router.post(
    `${USER}/memory`,
    {
      config: { audit: 'memory.imported' },
      schema: {
        summary: "Add sessions to a user's memory",
        params,
        querystring: z.object({
          after: z.coerce
            .number()
            .int()
            .min(0)
            .max(1e9)
            .default(0)
            .describe('For a session that is sent in pieces: how many events came before'),
        }),
        body: z
          .unknown()
          .describe('An ADK Session in any dialect, a list of sessions or of events, or an export'),
        response: { 202: Accepted },
      },
    },
    async ({ params: ids, query, body }, reply) => {
      await importSessions(api, ids, readSessions(body ?? null), query.after);
      return reply.code(202).send(ACCEPTED);
    },
  );

  router.get(
    `${USER}/export`,
    {
      config: { role: 'manager', audit: 'user.exported' },
      schema: {
        summary: 'Export every session of a user, live or imported, and their profile',
        params,
        response: { 200: z.object({ sessions: z.array(Session), profile: Profile.optional() }) },
      },
    },
    async ({ params: ids }, reply) =>
      sendJsonPieces(reply, await exportUser(api, await withGeneration(api, ids), reserverFor(reply))),
  );
}

function decodeUtf8(body: Buffer): string {
  try {
    return utf8.decode(body);
  } catch {
    throw new Refusal('invalid-request', 'The body is not text in UTF-8.');
  }
}
