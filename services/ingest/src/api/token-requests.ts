// The requests that user tokens have open in this process. They are limited, and cut off when their token is ended.
import { Refusal, userKey } from '@recado/contracts';
import type { ServiceContext } from '@recado/platform';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { findRevocations } from '../users/revocations.ts';
import type { UserToken } from '../users/tokens.ts';

/** For each user, streams included. */
const MAX_OPEN_REQUESTS = 50;
/** The notice of a change may be lost, and a change of an app's settings sends none. */
const RECHECK_MS = 5_000;

/** Gives the function to call with each request that a token has opened. */
export function trackTokenRequests(
  server: FastifyInstance,
  { apps, bus, db }: ServiceContext,
): (token: UserToken, reply: FastifyReply) => void {
  const byUser = new Map<string, Map<FastifyReply, UserToken>>();
  let stopChecking: (() => void) | undefined;
  server.addHook('onClose', async () => stopChecking?.());

  /** One query covers every open request. */
  async function cutOffEnded(): Promise<void> {
    if (byUser.size === 0) return;
    const revocations = await findRevocations(db, [...byUser.keys()]);
    for (const [user, requests] of byUser)
      for (const [{ request, raw }, { app, revokedAt, isVisitor }] of requests) {
        const isEnded =
          (revocations.get(user) ?? 0) > revokedAt || (isVisitor && !apps.get(app)?.browser?.visitors);
        // A change that is under way gets its answer.
        if (isEnded && (request.method === 'GET' || raw.headersSent)) raw.destroy();
      }
  }

  function startChecking(): () => void {
    // Nothing can be revoked while the database is away, so a check that fails changes nothing.
    const check = (): void => void cutOffEnded().catch(() => {});
    const stopListening = bus.listen('access', 'all', check);
    const timer = setInterval(check, RECHECK_MS);
    return () => {
      clearInterval(timer);
      stopListening();
    };
  }

  return (token, reply) => {
    const user = userKey(token);
    const requests = byUser.get(user) ?? new Map();
    if (requests.size >= MAX_OPEN_REQUESTS)
      throw new Refusal('rate-limited', `This user already has ${MAX_OPEN_REQUESTS} requests open.`, 1);
    if (reply.raw.closed) return;
    stopChecking ??= startChecking();
    byUser.set(user, requests.set(reply, token));
    reply.raw.once('close', () => {
      requests.delete(reply);
      if (requests.size === 0) byUser.delete(user);
    });
  };
}
