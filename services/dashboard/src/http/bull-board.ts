import { createBullBoard } from '@bull-board/api';
import { BullMQAdapter } from '@bull-board/api/bullMQAdapter';
import type { HookContext } from '@bull-board/api/typings/app';
import { FastifyAdapter } from '@bull-board/fastify';
import type { Log } from '@recado/platform';
import { createServer } from '@recado/platform/http/server';
import type { JobData } from '@recado/platform/work/jobs';
import type { Queue } from 'bullmq';
import type { FastifyInstance } from 'fastify';
import { jobTitle } from '../views/jobs.ts';

/** Bull Board writes styles into its page, and its editor makes images of its own. */
const POLICY =
  "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
  "base-uri 'self'; form-action 'self'; frame-ancestors 'none'";

const WEB_FONTS = /<link href="https:[^>]*>/g;

/** The Bull Board actions that are allowed. The sweep would undo the others, or they would make a job with no stored work behind it. */
const ALLOWED = /\/(pause|resume|concurrency|rate-limit|release|promote|priority|retry|:queueStatus)$/;
const HAS_ENDED = /^(completed|failed)$/;

function createAdapter(queue: Queue<JobData>): BullMQAdapter {
  const adapter = Object.assign(new BullMQAdapter(queue), { allowCompletedRetries: false });
  adapter.setFormatter('name', jobTitle);
  return adapter;
}

async function isAllowed({ method, route, request: { params, queues } }: HookContext): Promise<boolean> {
  if (method === 'get') return true;
  if (params.queueStatus === 'completed' && route.includes('/retry')) return false;
  if (!route.includes('/clean')) return ALLOWED.test(route);
  const job = params.jobId && (await queues.get(params.queueName)?.getJob(params.jobId));
  return HAS_ENDED.test(job ? await job.getState() : params.queueStatus);
}

/** This server does not listen on a port. The dashboard forwards authorised requests to it. */
export async function createBullBoardServer(
  basePath: string,
  path: string,
  queues: Queue<JobData>[],
  log: Log,
): Promise<FastifyInstance> {
  const serverAdapter = new FastifyAdapter();
  const message =
    "A job stands for work in its service's database. To drop a message, cancel it in its session.";
  createBullBoard({
    queues: queues.map(createAdapter),
    serverAdapter,
    options: {
      handlerHooks: { before: async (context) => ({ allow: await isAllowed(context), message }) },
      uiConfig: {
        boardTitle: 'Recado queues',
        boardLogo: { path: `${basePath}/logo.svg`, width: 28, height: 28 },
        locale: { lng: 'en-US' },
        miscLinks: [
          { text: 'Find a job', url: `${basePath}/#/jobs` },
          { text: 'Back to the dashboard', url: `${basePath}/` },
        ],
        hideDocsLink: true,
        // The embedded backend cannot list its workers. The overview shows them in both modes.
        showWorkers: false,
      },
    },
  });

  const script = `<script type="module" src="${basePath}/bull-board.js"></script></body>`;
  const server = createServer(log);
  server.addHook('onSend', async (_request, reply, payload) => {
    reply.header('content-security-policy', POLICY);
    const isPage = typeof payload === 'string' && String(reply.getHeader('content-type')).includes('html');
    return isPage ? payload.replace(WEB_FONTS, '').replace('</body>', script) : payload;
  });
  await server.register(serverAdapter.registerPlugin(), { prefix: basePath + path });
  await server.ready();
  return server;
}
