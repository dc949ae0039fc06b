// What a browser may do. A route is closed to user tokens, and to other origins, unless it says `FOR_TOKENS`.
import { Refusal, userKey } from '@recado/contracts';
import type { Apps } from '@recado/platform';
import { bearerOf, keyMatcher, unauthorized } from '@recado/platform/http/guard';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { UserToken, UserTokens } from '../users/tokens.ts';

declare module 'fastify' {
  interface FastifyRequest {
    /** Set once it is verified, and known to open this route for the user in the path. */
    userToken?: UserToken;
  }
  interface FastifyContextConfig {
    isForTokens?: boolean;
  }
}

/** A route that has this must show a token only what `users/view.ts` lets through. */
export const FOR_TOKENS = { config: { isForTokens: true } };

/** For each user in each ingest process, streams included. */
const MAX_OPEN_REQUESTS = 50;
const PREFLIGHT_SECONDS = 7_200;

const namedIn = ({ params }: FastifyRequest): { app?: string; user?: string } => params as object;

/** Register before every route. A bearer that is not a user token is left to the route's own guard. */
export function admitTokens(server: FastifyInstance, tokens: UserTokens, keys: string[]): void {
  const isKey = keyMatcher(keys);
  const countOpen = openRequests();

  server.decorateRequest('userToken');
  server.addHook('onRequest', async (request, reply) => {
    const bearer = bearerOf(request);
    if (!tokens.isToken(bearer) || isKey(request) || request.is404) return;
    const { app, user } = namedIn(request);
    if (!request.routeOptions.config.isForTokens || app === undefined)
      unauthorized(reply, "A user's token does not open this route.");

    const token = await tokens.verify(bearer, app).catch((error: unknown) => {
      if (error instanceof Refusal && error.code === 'unauthorized') unauthorized(reply, error.message);
      throw error;
    });
    if (user !== undefined && user !== token.user) unauthorized(reply, 'This token is of another user.');
    countOpen(userKey(token), reply);
    request.userToken = token;
  });
}

function openRequests(): (user: string, reply: FastifyReply) => void {
  const open = new Map<string, number>();
  return (user, { raw }) => {
    const count = open.get(user) ?? 0;
    if (count >= MAX_OPEN_REQUESTS)
      throw new Refusal('rate-limited', `This user already has ${MAX_OPEN_REQUESTS} requests open.`, 1);
    if (raw.closed) return;
    open.set(user, count + 1);
    raw.once('close', () => {
      const left = (open.get(user) ?? 0) - 1;
      if (left > 0) open.set(user, left);
      else open.delete(user);
    });
  };
}

/** Register before `admitTokens`, so that a page can read why its token was refused. */
export async function allowOrigins(server: FastifyInstance, apps: Apps): Promise<void> {
  if (!apps.isDynamic && !apps.names().some((app) => apps.get(app)?.browser?.origins?.length)) return;
  await server.register(import('@fastify/cors'), {
    delegator: async (request: FastifyRequest) => ({
      origin:
        (request.routeOptions.config.isForTokens && apps.get(namedIn(request).app ?? '')?.browser?.origins) ||
        false,
      methods: ['GET', 'POST'],
      exposedHeaders: ['retry-after'],
      maxAge: PREFLIGHT_SECONDS,
    }),
  });

  // The plugin answers a preflight in its hook. These routes only give it the app, and that the path is open.
  server.addHook('onRoute', ({ method, url, config }) => {
    if (!config?.isForTokens || method === 'OPTIONS' || server.hasRoute({ method: 'OPTIONS', url })) return;
    server.options(url, { ...FOR_TOKENS, schema: { hide: true } }, (_request, reply) => reply.callNotFound());
  });
}
