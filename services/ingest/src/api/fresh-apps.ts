import { APPS_FRESH_MS, type Apps } from '@recado/platform';
import type { FastifyInstance } from 'fastify';
import pTimeout from 'p-timeout';

/** These must answer while the database does not. */
const ABOUT_HEALTH = /^\/(healthz|readyz|metrics|v1\/status)\b/;
const LONGEST_WAIT_MS = 2_000;

/**
 * Register before every route. A request then goes by every change to an app that has been answered, by any copy.
 * If the database is away it goes on with what is known, and fails where it needs the database itself.
 */
export function followApps(server: FastifyInstance, apps: Apps): void {
  if (!apps.isDynamic) return;
  server.addHook('onRequest', async ({ url }) => {
    if (ABOUT_HEALTH.test(url)) return;
    const refreshing = apps.refresh(APPS_FRESH_MS).catch(() => {});
    await pTimeout(refreshing, { milliseconds: LONGEST_WAIT_MS, message: false });
  });
}
