import { type Apps, requireNotDeleted } from '@recado/platform';
import type { FastifyInstance } from 'fastify';

/** An admin may make the app again, its audit trail outlives it, and its WhatsApp callback may carry other apps' messages. */
const STILL_OPEN = /^\/v1\/(admin\/|apps\/:app\/(audit$|channels\/))/;

/** Many routes take any app's name. For a deleted app they store nothing, and give nothing while some of its data is left. */
export function refuseDeletedApps(server: FastifyInstance, apps: Apps): void {
  if (!apps.isDynamic) return;
  server.addHook('preHandler', async ({ method, params, routeOptions }) => {
    const { app = '' } = (params ?? {}) as { app?: string };
    if (!apps.isDeleted(app) || STILL_OPEN.test(routeOptions.url ?? '')) return;
    if (method !== 'GET' || apps.isBeingDeleted(app)) requireNotDeleted(apps, app);
  });
}
