// A user's memory and the app's knowledge, as an MCP server. Each request has a server of its own, so any copy can answer it.
import { UserIds } from '@recado/contracts';
import { type ApiContext, type Router, requireApp, USER } from '../context.ts';

export function mcpRoutes(router: Router, api: ApiContext): void {
  // The SDK answers GET and DELETE with 405, which tells an MCP client that the server is stateless.
  for (const method of ['POST', 'GET', 'DELETE']) {
    router.route({
      method,
      url: `${USER}/mcp`,
      config: { audit: 'memory.used_by_mcp' },
      schema: {
        summary: "MCP: search a user's memory and the app's knowledge, and remember",
        hide: method !== 'POST',
        params: UserIds,
      },
      exposeHeadRoute: false,
      async handler({ params: ids, url, headers, body }, reply) {
        requireApp(api, ids.app);
        const init = { method, headers: headers as Record<string, string>, signal: api.signalFor(reply) };
        const { mcpHandler } = await import('./server.ts');
        return mcpHandler(api, ids).fetch(new Request(new URL(url, 'http://recado'), init), {
          parsedBody: body,
        });
      },
    });
  }
}
