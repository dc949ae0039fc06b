// OpenAI's Chat Completions, with an app as the model. A request is an ordinary message, answered whether or not its caller stays.
import { randomUUID } from 'node:crypto';
import { REFUSALS, type Refusal } from '@recado/contracts';
import { refusalOf } from '@recado/platform/http/server';
import type { FastifyError, FastifyReply } from 'fastify';
import { type Door, type Router, requireApp } from '../door.ts';
import { sendFrames } from '../event-stream.ts';
import { type Answer, answerTo } from './answer.ts';
import { completionOf, errorOf, framesOf } from './completion.ts';
import { acceptOnce } from './repeats.ts';
import { Headers, idsOf, partsOf, Request } from './request.ts';
import { taskReply } from './tasks.ts';

/** Needs a scope of its own, for its errors. */
export async function openaiApi(scope: Router, door: Door): Promise<void> {
  scope.addHook('onRequest', door.keys.anyKeyGuard);
  scope.setErrorHandler((error: FastifyError, _request, reply) => refuse(reply, refusalOf(error, door.log)));
  const created = Math.floor(Date.now() / 1000);

  // OpenAI publishes the OpenAPI document of these routes, so they stay out of Recado's.
  scope.get('/openai/v1/models', { schema: { hide: true } }, async (request) => ({
    object: 'list',
    data: [...door.apps]
      .filter((app) => door.keys.opens(request, app))
      .map((id) => ({ id, object: 'model', created, owned_by: 'recado' })),
  }));

  scope.post(
    '/openai/v1/chat/completions',
    { schema: { hide: true, body: Request, headers: Headers } },
    async ({ body, headers }, reply) => {
      const answer = await start(door, body, headers, reply);
      const head = {
        id: `chatcmpl-${randomUUID()}`,
        created: Math.floor(Date.now() / 1000),
        model: body.model,
      };
      if (!body.stream) return completionOf(head, answer);
      return sendFrames(reply, framesOf(head, answer, body.stream_options?.include_usage ?? false, door.log));
    },
  );
}

async function start(door: Door, request: Request, headers: Headers, reply: FastifyReply): Promise<Answer> {
  const text = taskReply(request, headers);
  if (text !== undefined) return [{ text }];

  door.keys.require(reply, request.model);
  requireApp(door, request.model);
  const [ids, parts] = [await idsOf(request, headers), partsOf(request)];
  const signal = door.signalFor(reply);
  return answerTo(door, ids, await acceptOnce(door, ids, parts, request, headers), {
    streams: request.stream ?? false,
    signal,
  });
}

function refuse(reply: FastifyReply, refusal: Refusal): void {
  if (refusal.retryAfterSeconds) reply.header('retry-after', refusal.retryAfterSeconds);
  // The SDKs would send a conflict again.
  if (refusal.code === 'message-conflict') reply.header('x-should-retry', 'false');
  // Fastify would hang up before the client has read the reason.
  if (refusal.code === 'too-large') reply.removeHeader('connection');
  reply.code(REFUSALS[refusal.code].status).send(errorOf(refusal));
}
