import { UserIds } from '@recado/contracts';
import type { Sql } from '@recado/platform';
import type { FastifyInstance } from 'fastify';
import { resolveUser } from '../identities/store.ts';

/** Where a key names a user by one of their identities, the route is given that user. A token opens only its own id. */
export function resolveUserNames(server: FastifyInstance, db: Sql): void {
  server.addHook('preHandler', async ({ params, userToken }) => {
    if (userToken || !UserIds.safeParse(params).success) return;
    Object.assign(params as UserIds, await resolveUser(db, params as UserIds));
  });
}
