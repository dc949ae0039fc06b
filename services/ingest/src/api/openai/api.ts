// OpenAI's Chat Completions, with an app as the model. A request is an ordinary message, answered whether or not its caller stays.
import { randomUUID } from 'node:crypto';
import { REFUSALS, type Refusal } from '@recado/contracts';
import { releaseBody } from '@recado/platform/http/bodies';
import { refusalOf } from '@recado/platform/http/server';
import type { FastifyError, FastifyReply } from 'fastify';
import { type ApiContext, type Router, requireApp } from '../context.ts';
import { sendFrames } from '../event-stream.ts';
import { accept } from './accept.ts';
import { type Answer, answerTo } from './answer.ts';
import { toCompletion, toErrorBody, toFrames } from './completion.ts';
import { Headers, Request } from './request.ts';
import { taskReply } from './tasks.ts';

/** Needs a Fastify scope of its own, since it sets an error handler. */
export async function openaiApi(scope: Router, api: ApiContext): Promise<void> {
  scope.addHook('onRequest', api.keys.anyKeyGuard);
  scope.setErrorHandler((error: FastifyError, _request, reply) => refuse(reply, refusalOf(error, api.log)));
  const created = Math.floor(Date.now() / 1000);

  // OpenAI publishes the OpenAPI document of these routes, so they stay out of Recado's.
  scope.get('/openai/v1/models', { schema: { hide: true } }, async (request) => ({
    object: 'list',
    data: api.apps
      .names()
      .filter((app) => api.keys.opens(request, app))
      .map((id) => ({ id, object: 'model', created, owned_by: 'recado' })),
  }));

  scope.post(
    '/openai/v1/chat/completions',
    { config: { audit: false }, schema: { hide: true, body: Request, headers: Headers } },
    async ({ body, headers }, reply) => {
      const answer = await start(api, body, headers, reply);
      const head = {
        id: `chatcmpl-${randomUUID()}`,
        created: Math.floor(Date.now() / 1000),
        model: body.model,
      };
      if (!body.stream) return toCompletion(head, answer);
      return sendFrames(reply, toFrames(head, answer, body.stream_options?.include_usage ?? false, api.log));
    },
  );
}

async function start(
  api: ApiContext,
  request: Request,
  headers: Headers,
  reply: FastifyReply,
): Promise<Answer> {
  const text = taskReply(request, headers);
  if (text !== undefined) return [{ text }];

  api.keys.require(reply, request.model);
  requireApp(api, request.model);
  const signal = api.signalFor(reply);
  const accepted = await accept(api, request, headers);
  releaseBody(reply.request);
  return accepted ? answerTo(api, accepted, { streams: request.stream ?? false, signal }) : [];
}

function refuse(reply: FastifyReply, refusal: Refusal): void {
  if (refusal.retryAfterSeconds) reply.header('retry-after', refusal.retryAfterSeconds);
  // The SDKs would send a conflict again.
  if (refusal.code === 'message-conflict') reply.header('x-should-retry', 'false');
  // Fastify would hang up before the client has read the reason.
  if (refusal.code === 'too-large') reply.removeHeader('connection');
  reply.code(REFUSALS[refusal.code].status).send(toErrorBody(refusal));
}
