import { Id, Refusal, SessionIds } from '@recado/contracts';
import { sendFile } from '@recado/platform/http/files';
import { reserverFor } from '@recado/platform/http/responses';
import { fileSize, readFile } from '../../inputs/files.ts';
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
      const file = await readFile(db, ids, id);
      if (!file) throw new Refusal('not-found', 'This session has no file with this id.');
      return sendFile(reply, file);
    },
  );
}
