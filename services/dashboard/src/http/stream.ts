// Streams the chat's reply as the model writes it. Tokens may be lost, so the page takes the final text from the timeline.
import type { ServerResponse } from 'node:http';
import { SessionIds, sessionKey } from '@recado/contracts';
import type { Bus } from '@recado/platform';
import type { FastifyInstance } from 'fastify';

export function streamRoute(server: FastifyInstance, bus: Bus): void {
  const open = new Set<ServerResponse>();
  server.addHook('preClose', async () => {
    for (const response of open) response.destroy();
  });

  const config = { role: 'admin', audit: 'session.viewed' } as const;
  const options = { schema: { querystring: SessionIds }, config, exposeHeadRoute: false };
  server.get<{ Querystring: SessionIds }>('/api/stream', options, async ({ query }, reply) => {
    const response = reply.hijack().raw;
    if (response.destroyed) return;
    const pass = (name: 'token' | 'appended') =>
      bus.listen(name, sessionKey(query), (notice) => {
        if (!response.writableNeedDrain)
          response.write(`event: ${name}\ndata: ${JSON.stringify(notice)}\n\n`);
      });
    const stops = [pass('token'), pass('appended'), () => open.delete(response)];
    open.add(response);
    response.once('close', () => stops.map((stop) => stop()));
    response
      .writeHead(200, { 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' })
      .write('retry: 1000\n\n');
  });
}
