// Signing in at an OpenID Connect provider, by the authorization code flow with PKCE. A person is known by the email
// that the provider has verified. What the flow must remember is in a cookie, so any copy can finish it.
import { Refusal, SIGNED_IN_MS } from '@recado/contracts';
import type { Bus, Log } from '@recado/platform';
import { messageOf } from '@recado/text';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import * as client from 'openid-client';
import { z } from 'zod';
import type { SignInFailure } from '../views/index.ts';
import { readCookie, requireOwnOrigin, SIGN_IN_COOKIE, setCookie } from './cookies.ts';

export interface OidcSettings {
  issuer: string;
  clientId: string;
  clientSecret: string;
}

const CALLBACK = '/oidc/callback';
const FLOW_COOKIE = 'recado_oidc';
const FLOW_MS = 600_000;
const PROVIDER_TIMEOUT_SECONDS = 10;
const START_BYTES = 16_384;

/** The fragment of the page to return to. It travels in the cookie, so one that is too long is dropped. */
const Page = z
  .string()
  .regex(/^#\/[!-~]{0,1500}$/)
  .catch('');

const Flow = z.object({
  origin: z.url(),
  page: Page,
  state: z.string(),
  nonce: z.string(),
  verifier: z.string(),
});
type Flow = z.infer<typeof Flow>;

const VerifiedEmail = z.object({ email: z.string(), email_verified: z.literal(true) });

export function oidcRoutes(server: FastifyInstance, settings: OidcSettings, bus: Bus, log: Log): void {
  const provider = discoverer(settings);
  const callbackAt = (origin: string): string => `${origin}${server.prefix}${CALLBACK}`;

  // The page starts with a POST, since its Origin is the dashboard's address as the browser sees it, behind any proxy.
  server.withTypeProvider<ZodTypeProvider>().post(
    '/api/oidc/start',
    {
      schema: { body: z.object({ page: Page }), headers: z.looseObject({ origin: z.url() }) },
      bodyLimit: START_BYTES,
    },
    async (request, reply) => {
      requireOwnOrigin(request);
      const flow: Flow = {
        origin: request.headers.origin,
        page: request.body.page,
        state: client.randomState(),
        nonce: client.randomNonce(),
        verifier: client.randomPKCECodeVerifier(),
      };
      const url = client.buildAuthorizationUrl(await provider(), {
        redirect_uri: callbackAt(flow.origin),
        scope: 'openid email',
        state: flow.state,
        nonce: flow.nonce,
        code_challenge: await client.calculatePKCECodeChallenge(flow.verifier),
        code_challenge_method: 'S256',
      });
      // The way back from the provider is a navigation from another site, which carries no Strict cookie.
      const value = Buffer.from(JSON.stringify(flow)).toString('base64url');
      setCookie(reply, FLOW_COOKIE, value, { lastsMs: FLOW_MS, sameSite: 'Lax' });
      return { url: url.href };
    },
  );

  async function finish(flow: Flow, reply: FastifyReply): Promise<SignInFailure | undefined> {
    const { request } = reply;
    const url = new URL(callbackAt(flow.origin) + new URL(request.url, flow.origin).search);
    const email = await verifiedEmail(await provider(), url, flow);
    if (!email) return 'unverified';
    const signedIn = await bus.ask('staff.signIn', { email });
    if (!signedIn) return 'not-on-staff';
    request.person = signedIn.person;
    setCookie(reply, SIGN_IN_COOKIE, signedIn.cookie, { lastsMs: SIGNED_IN_MS, origin: flow.origin });
    return undefined;
  }

  function toFailure(error: unknown): SignInFailure {
    if (error instanceof Refusal) return 'unavailable';
    // The error itself may hold the provider's tokens.
    const code = (error as { error?: string }).error;
    log.warn({ code, cause: messageOf(error) }, 'a sign-in through OIDC_ISSUER failed');
    return 'refused';
  }

  server.get(
    CALLBACK,
    { config: { audit: 'staff.signed_in' }, exposeHeadRoute: false },
    async (request, reply) => {
      const flow = readFlow(request);
      setCookie(reply, FLOW_COOKIE, '', { lastsMs: 0 });
      const failure = flow ? await finish(flow, reply).catch(toFailure) : 'expired';
      return reply.redirect(`${server.prefix}/${failure ? `#/sign-in?failure=${failure}` : flow?.page}`);
    },
  );
}

/** The provider is first asked when somebody signs in, so that its outage stops no start. */
function discoverer({ issuer, clientId, clientSecret }: OidcSettings): () => Promise<client.Configuration> {
  let found: client.Configuration | undefined;
  // The settings allow plain HTTP only on loopback.
  const execute = issuer.startsWith('http:') ? [client.allowInsecureRequests] : [];
  return async () => {
    found ??= await client
      .discovery(new URL(issuer), clientId, clientSecret, undefined, {
        execute,
        timeout: PROVIDER_TIMEOUT_SECONDS,
      })
      .catch((error: unknown) => {
        throw new Refusal('unavailable', `The provider in OIDC_ISSUER cannot be used: ${messageOf(error)}`);
      });
    return found;
  };
}

async function verifiedEmail(
  provider: client.Configuration,
  url: URL,
  flow: Flow,
): Promise<string | undefined> {
  const tokens = await client.authorizationCodeGrant(provider, url, {
    pkceCodeVerifier: flow.verifier,
    expectedState: flow.state,
    expectedNonce: flow.nonce,
  });
  const idToken = tokens.claims() as client.IDToken;
  // The standard puts the email at the UserInfo endpoint. Many providers put it in the ID token too.
  const claims =
    'email_verified' in idToken
      ? idToken
      : await client.fetchUserInfo(provider, tokens.access_token, idToken.sub);
  return VerifiedEmail.safeParse(claims).data?.email;
}

function readFlow(request: FastifyRequest): Flow | undefined {
  try {
    return Flow.parse(
      JSON.parse(Buffer.from(readCookie(request, FLOW_COOKIE) ?? '', 'base64url').toString()),
    );
  } catch {
    return undefined;
  }
}
