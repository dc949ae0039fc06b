import { createHash, timingSafeEqual } from 'node:crypto';
import { Refusal } from '@recado/contracts';
import type { FastifyReply, FastifyRequest } from 'fastify';

export const isLoopback = (host: string): boolean =>
  /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);

export type Guard = (request: FastifyRequest, reply: FastifyReply) => Promise<void>;

/** How the audit trail names those who are not on the staff. */
export const ADMIN_KEY_NAME = 'Admin key';
export const NO_KEY_NAME = 'No key';

export const UNKNOWN_TOKEN = 'This token is not known. It may have been replaced, or its person removed.';

/**
 * With keys, a request needs one of them. Without keys, the server is on loopback, and refuses what a browser sends on
 * behalf of another site.
 */
export function guard(keys: string[], setting: string): Guard {
  if (keys.length > 0) return bearerGuard(keys, setting);
  return async ({ headers }) => {
    const foreign = [`http://${headers.host}`, headers.origin].some(
      (url) => url !== undefined && !(URL.canParse(url) && isLoopback(new URL(url).hostname)),
    );
    if (foreign)
      throw new Refusal('foreign-origin', `Without ${setting}, Host and Origin must be this machine.`);
  };
}

export function bearerGuard(keys: string[], setting: string): Guard {
  const hasKey = keyMatcher(keys);
  return async (request, reply) => {
    if (!hasKey(request)) unauthorized(reply, `Send "Authorization: Bearer KEY" with a key from ${setting}.`);
  };
}

/** Tells whether a request bears one of these keys. */
export function keyMatcher(keys: string[]): (request: FastifyRequest) => boolean {
  const digests = keys.map(digest);
  return (request) => {
    const offered = digest(bearerOf(request));
    return digests.some((known) => timingSafeEqual(known, offered));
  };
}

export const bearerOf = ({ headers }: FastifyRequest): string =>
  /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1] ?? '';

/** Compares secrets in constant time. */
export const isSame = (offered: string, known: string): boolean =>
  timingSafeEqual(digest(offered), digest(known));

const digest = (key: string): Buffer => createHash('sha256').update(key).digest();

/** API keys do not open admin routes. With API keys and no admin key the routes are closed, or they would be unguarded. */
export function adminGuard(adminKey: string | undefined, apiKeys: string[]): Guard {
  if (adminKey || apiKeys.length === 0) return guard(adminKey ? [adminKey] : [], 'RECADO_ADMIN_KEY');
  return closedGuard;
}

export const closedGuard: Guard = async (_request, reply) =>
  unauthorized(reply, 'This is closed until Recado is started with RECADO_ADMIN_KEY.');

export function unauthorized(reply: FastifyReply, detail: string): never {
  reply.header('www-authenticate', 'Bearer');
  throw new Refusal('unauthorized', detail);
}
