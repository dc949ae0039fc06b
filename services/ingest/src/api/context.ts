// What the route modules share: their context, path prefixes and common schemas.
import { Id, Refusal } from '@recado/contracts';
import type { RunningService, ServiceContext } from '@recado/platform';
import { isBlank } from '@recado/text';
import type {
  FastifyBaseLogger,
  FastifyInstance,
  FastifyReply,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
} from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import { z } from 'zod';
import type { OpenChannels } from '../channels/open.ts';
import type { Limits } from '../inputs/limits.ts';
import type { UserTokens } from '../users/tokens.ts';
import type { VisitorLimits } from '../visitors/index.ts';
import type { LogPoller } from './follow/log-poller.ts';
import type { Keys } from './keys.ts';
import type { WriteQueue } from './write-queue.ts';

export type Router = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  ZodTypeProvider
>;

export interface ApiContext extends ServiceContext, Pick<RunningService, 'queuePeriodicJobs'> {
  channels: OpenChannels;
  limits: Limits;
  keys: Keys;
  logPoller: LogPoller;
  tokens: UserTokens;
  visitorLimits: VisitorLimits;
  writes: WriteQueue;
  /** Aborts when the client goes away, when the server starts to close, or at the time `endsAt`. */
  signalFor(reply: FastifyReply, endsAt?: number): AbortSignal;
}

export const APP = '/v1/apps/:app';
export const USER = `${APP}/users/:user`;
export const SESSION = `${USER}/sessions/:session`;

export const AppParams = z.object({ app: Id });

export const Accepted = z.object({ accepted: z.literal(true) });
export const ACCEPTED = { accepted: true } as const;

const MAX_TEXT_CHARS = 1_000_000;
export const Text = z.string().max(MAX_TEXT_CHARS);

export const Words = Text.refine((text) => !isBlank(text), 'must not be blank');

export const SearchQuery = z.object({
  q: Words,
  limit: z.coerce.number().int().min(1).max(100).default(10),
});

export function requireApp({ apps }: Pick<ApiContext, 'apps'>, app: string): void {
  if (!apps.has(app))
    throw new Refusal(
      'unknown-app',
      `There is no app named "${app}"${apps.isDynamic ? '' : ' in the config'}.`,
    );
}

/** A cursor is a position, wrapped so that clients do not come to rely on what it is. */
export const Cursor = z
  .string()
  .transform((cursor) => Number(/^after:(\d{1,15})$/.exec(Buffer.from(cursor, 'base64url').toString())?.[1]))
  .pipe(z.number('must come from a Link header'));

export function linkNextPage(reply: FastifyReply, after: number): void {
  const url = new URL(reply.request.url, 'http://recado');
  url.searchParams.set('cursor', Buffer.from(`after:${after}`).toString('base64url'));
  reply.header('link', `<${url.pathname}${url.search}>; rel="next"`);
}
