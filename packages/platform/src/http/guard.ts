import { createHash, timingSafeEqual } from 'node:crypto';
import { Problem } from '@recado/contracts';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { isLoopback } from './address.ts';

type Guard = (request: FastifyRequest, reply: FastifyReply) => Promise<void>;

/**
 * With keys, a request needs one of them. Without, the door is on loopback, and
 * refuses what a browser sends on behalf of another site.
 */
export function guard(keys: string[], setting: string): Guard {
  if (keys.length > 0) return bearerGuard(keys, setting);
  return async ({ headers }) => {
    const foreign = [`http://${headers.host}`, headers.origin].some(
      (url) => url !== undefined && !(URL.canParse(url) && isLoopback(new URL(url).hostname)),
    );
    if (foreign)
      throw new Problem('foreign-origin', `Without ${setting}, Host and Origin must be this machine.`);
  };
}

function bearerGuard(keys: string[], setting: string): Guard {
  const digests = keys.map(digest);
  return async ({ headers }, reply) => {
    const offered = digest(/^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1] ?? '');
    if (digests.some((known) => timingSafeEqual(known, offered))) return;
    reply.header('www-authenticate', 'Bearer');
    throw new Problem('unauthorized', `Send "Authorization: Bearer KEY" with a key from ${setting}.`);
  };
}

const digest = (key: string): Buffer => createHash('sha256').update(key).digest();
