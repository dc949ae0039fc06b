import { createBullBoard } from '@bull-board/api';
import { BullMQAdapter } from '@bull-board/api/bullMQAdapter';
import { FastifyAdapter } from '@bull-board/fastify';
import { SERVICES } from '@recado/contracts';
import type { Log } from '@recado/platform';
import { createServer } from '@recado/platform/http/server';
import { QUEUE_NAMES, type QueueBackend } from '@recado/platform/queue/queue';
import type { FastifyInstance } from 'fastify';

/** Bull Board writes styles into its page, and its editor makes images of its own. */
const POLICY =
  "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
  "base-uri 'self'; form-action 'self'; frame-ancestors 'none'";

const WEB_FONTS = /<link href="https:[^>]*>/g;

/** A server that never listens: the dashboard hands it the requests that it has let in. */
export async function createBullBoardServer(
  path: string,
  backend: QueueBackend,
  log: Log,
): Promise<FastifyInstance> {
  const queues = SERVICES.map((service) => {
    const queue = backend
      .queue(QUEUE_NAMES[service])
      .on('error', (err) => log.debug({ err }, 'a queue failed'));
    return { queue, description: `Wakes the ${service} service. The work itself is in its database.` };
  });
  const serverAdapter = new FastifyAdapter();
  createBullBoard({
    queues: queues.map(({ queue, description }) => new BullMQAdapter(queue, { description })),
    serverAdapter,
    options: {
      uiConfig: {
        boardTitle: 'Recado queues',
        boardLogo: { path: '/logo.svg', width: 28, height: 28 },
        miscLinks: [{ text: 'Back to the dashboard', url: '/' }],
        hideDocsLink: true,
        // The embedded backend cannot list its workers. The overview shows them in both modes.
        showWorkers: false,
      },
    },
  });

  const server = createServer(log);
  server.addHook('onSend', async (_request, reply, payload) => {
    reply.header('content-security-policy', POLICY);
    const isPage = typeof payload === 'string' && String(reply.getHeader('content-type')).includes('html');
    return isPage ? payload.replace(WEB_FONTS, '') : payload;
  });
  server.addHook('onClose', async () => void (await Promise.all(queues.map(({ queue }) => queue.close()))));
  await server.register(serverAdapter.registerPlugin(), { prefix: path });
  await server.ready();
  return server;
}
