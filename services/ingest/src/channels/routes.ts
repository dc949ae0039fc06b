import { Refusal } from '@recado/contracts';
import { MIB, type ServiceContext } from '@recado/platform';
import type { FastifyError, FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { ReadRequest } from './channel.ts';
import type { OpenChannels } from './open.ts';

const PATH = '/v1/apps/:app/channels/:channel';
const MAX_BODY_MIB = 4;

interface ChannelRoute {
  Params: { app: string; channel: string };
  Body: Buffer<ArrayBuffer> | undefined;
}

/** Needs a Fastify scope of its own, with no API key and no check of Host: each channel verifies the raw body itself. */
export function channelRoutes(scope: FastifyInstance, context: ServiceContext, channels: OpenChannels): void {
  const ingest = { ...context, channels };
  scope.removeAllContentTypeParsers();
  scope.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
  scope.setErrorHandler((error: FastifyError, request, reply) => {
    if (error.statusCode === 413)
      throw new Refusal('too-large', `A body may hold at most ${MAX_BODY_MIB} MiB.`);
    if (error instanceof Refusal && error.code !== 'not-found' && error.code !== 'unavailable') {
      // The channel shows its operator nothing of a refusal, so the log must.
      context.log.warn({ ...(request.params as object), err: error }, 'a request from a channel was refused');
      reply.header('x-slack-no-retry', '1');
    }
    throw error;
  });

  scope.post<ChannelRoute>(
    PATH,
    { bodyLimit: MAX_BODY_MIB * MIB, schema: { hide: true } },
    async (given, reply) => {
      const { params } = given;
      const request = { ...headOf(given), body: given.body ?? Buffer.alloc(0) };
      if (params.channel === 'whatsapp') {
        const { receiveCallback } = await import('./shared-callback.ts');
        return receiveCallback(ingest, channels, params.app, request).then(() => ({}));
      }
      const receive = channels.get(params.app)?.get(params.channel)?.receive;
      // A channel sends a request again if it gets a 503, so nothing is lost while the app is mended.
      if (context.apps.has(params.app) && !context.apps.get(params.app))
        throw new Refusal('unavailable', 'The app cannot run at the moment.');
      if (!receive) throw new Refusal('not-found', 'The config has no such channel that takes requests.');
      const response = await receive(ingest, request);
      if (response?.ok === false)
        context.log.warn({ ...params, status: response.status }, 'a request from a channel was refused');
      return response ? answer(reply, response) : {};
    },
  );

  scope.get<ChannelRoute>(PATH, { schema: { hide: true } }, async (request, reply) => {
    const { params } = request;
    const handshake = channels.get(params.app)?.get(params.channel)?.handshake;
    if (!handshake) throw new Refusal('not-found', 'The config has no such channel that takes a GET.');
    const { url, headers } = headOf(request);
    return answer(reply, await handshake(new Request(url, { headers })));
  });

  const stopListening = channels.listen(ingest);
  scope.addHook('onClose', async () => void (await stopListening()));
}

function headOf({ protocol, host, url, headers }: FastifyRequest): Omit<ReadRequest, 'body'> {
  const whole = URL.parse(url, `${protocol}://${host}`);
  if (!whole) throw new Refusal('invalid-request', 'The request needs a valid Host.');
  return { url: whole, headers: new Headers(headers as Record<string, string>) };
}

/** A handshake echoes what it was sent, which must not run as a page of this origin. */
const answer = (reply: FastifyReply, response: Response): FastifyReply =>
  reply
    .header('x-content-type-options', 'nosniff')
    .header('content-security-policy', 'sandbox')
    .send(response);
