import { Refusal } from '@recado/contracts';
import type { ServiceContext } from '@recado/platform';
import type { FastifyError, FastifyInstance } from 'fastify';
import type { OpenChannels } from './open.ts';

const PATH = '/v1/apps/:app/channels/:channel';
const MAX_BODY_MIB = 4;

interface ChannelRoute {
  Params: { app: string; channel: string };
  Querystring: Record<string, unknown>;
  Body: Buffer | undefined;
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
    { bodyLimit: MAX_BODY_MIB * 2 ** 20, schema: { hide: true } },
    async ({ params, headers, query, body = Buffer.alloc(0) }) => {
      const request = { headers, query, body };
      if (params.channel === 'whatsapp') {
        const { receiveCallback } = await import('./whatsapp/callback.ts');
        return receiveCallback(ingest, channels, params.app, request).then(() => ({}));
      }
      const receive = channels.get(params.app)?.get(params.channel)?.receive;
      // A channel sends a request again if it gets a 503, so nothing is lost while the app is mended.
      if (context.apps.has(params.app) && !context.apps.get(params.app))
        throw new Refusal('unavailable', 'The app cannot run at the moment.');
      if (!receive) throw new Refusal('not-found', 'The config has no such channel that takes requests.');
      return (await receive(ingest, request)) ?? {};
    },
  );

  scope.get<ChannelRoute>(PATH, { schema: { hide: true } }, async ({ params, query }) => {
    const handshake = channels.get(params.app)?.get(params.channel)?.handshake;
    if (!handshake) throw new Refusal('not-found', 'The config has no such channel that takes a GET.');
    return handshake(query);
  });

  const stopListening = channels.listen(ingest);
  scope.addHook('onClose', async () => void (await stopListening()));
}
