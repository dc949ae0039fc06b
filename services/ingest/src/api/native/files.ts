import { Id, SessionIds } from '@recado/contracts';
import { sendFile } from '@recado/platform/http/files';
import { reserverFor } from '@recado/platform/http/responses';
import { fileSize, requireFile } from '../../inputs/files.ts';
import { FOR_TOKENS } from '../browser.ts';
import { type ApiContext, type Router, SESSION } from '../context.ts';

export function fileRoutes(router: Router, { db }: ApiContext): void {
  router.get(
    `${SESSION}/files/:id`,
    {
      config: { ...FOR_TOKENS.config, role: 'staff', audit: 'session.viewed' },
      schema: {
        summary: "Download a reply's file",
        params: SessionIds.extend({ id: Id }),
        produces: ['application/octet-stream'],
      },
    },
    async ({ params: { id, ...ids } }, reply) => {
      await reserverFor(reply)(await fileSize(db, ids, id));
      return sendFile(reply, await requireFile(db, ids, id));
    },
  );
}
