// Signing in trades a token or the admin key for a cookie, so that no script has to keep either.
import { SIGNED_IN_MS, STAFF_TOKEN_PREFIX } from '@recado/contracts';
import type { Bus, Log } from '@recado/platform';
import { isSame, UNKNOWN_TOKEN, unauthorized } from '@recado/platform/http/guard';
import { retriedWrites } from '@recado/platform/http/retried-writes';
import type { FastifyInstance, FastifyReply } from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { type Access, isAdminCookie } from './access.ts';
import { readCookie, requireOwnOrigin, SIGN_IN_COOKIE, setCookie } from './cookies.ts';

const SIGN_IN_BYTES = 16_384;

const SignIn = z.object({ key: z.string().trim() });

export function signInRoutes(server: FastifyInstance, access: Access, bus: Bus, log: Log): void {
  const router = server.withTypeProvider<ZodTypeProvider>();
  const store = retriedWrites(server, 'sign-outs', log);

  async function withToken(reply: FastifyReply, token: string): Promise<string> {
    const { person, cookie } =
      (await bus.ask('staff.signIn', { token })) ?? unauthorized(reply, UNKNOWN_TOKEN);
    access.admit(reply.request, person);
    return cookie;
  }

  function withAdminKey(reply: FastifyReply, key: string): string {
    const { adminCookies, keys } = access;
    if (!adminCookies) return unauthorized(reply, 'Recado was started without RECADO_ADMIN_KEY.');
    if (!isSame(key, keys.adminKey ?? '')) unauthorized(reply, 'That is not the admin key.');
    access.admit(reply.request);
    return adminCookies.create();
  }

  router.post(
    '/api/sign-in',
    { schema: { body: SignIn }, bodyLimit: SIGN_IN_BYTES, config: { audit: 'staff.signed_in' } },
    async (request, reply) => {
      requireOwnOrigin(request);
      const { key } = request.body;
      const cookie = key.startsWith(STAFF_TOKEN_PREFIX)
        ? await withToken(reply, key)
        : withAdminKey(reply, key);
      setCookie(reply, SIGN_IN_COOKIE, cookie, { lastsMs: SIGNED_IN_MS });
      return {};
    },
  );

  // This route has no guard, so that a person can sign out while ingest cannot say who they are.
  router.post('/api/sign-out', { config: { audit: 'staff.signed_out' } }, async (request, reply) => {
    requireOwnOrigin(request);
    setCookie(reply, SIGN_IN_COOKIE, '', { lastsMs: 0 });
    const cookie = readCookie(request, SIGN_IN_COOKIE);
    const person = cookie ? await access.byCookie(cookie).catch(() => 'unknown' as const) : null;
    if (!cookie || !person) return {};
    if (person !== 'unknown') access.admit(request, person);
    if (isAdminCookie(cookie)) access.adminCookies?.signOut(cookie);
    await store(() => bus.ask(isAdminCookie(cookie) ? 'admin.signOut' : 'staff.signOut', { cookie }));
    return {};
  });
}
