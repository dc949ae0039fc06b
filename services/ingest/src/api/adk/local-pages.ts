import { isLoopback } from '@recado/platform/http/guard';
import type { Router } from '../context.ts';

/**
 * CORS for pages that are served from this machine, as ADK's web UI is, and for no other site. Only the given
 * paths answer a preflight, so the rest of the server stays closed to other origins.
 */
export function allowLocalPages(scope: Router, paths: string[]): void {
  scope.addHook('onRequest', async ({ headers: { origin } }, reply) => {
    reply.header('vary', 'origin');
    if (origin && URL.canParse(origin) && isLoopback(new URL(origin).hostname))
      reply.header('access-control-allow-origin', origin);
  });
  for (const path of paths) {
    scope.options(path, async (_request, reply) =>
      reply
        .code(204)
        .header('access-control-allow-methods', 'GET, POST, PATCH, DELETE')
        .header('access-control-allow-headers', 'authorization, content-type')
        .send(),
    );
  }
}
