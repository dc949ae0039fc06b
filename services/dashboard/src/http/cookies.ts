import { Refusal } from '@recado/contracts';
import type { FastifyReply, FastifyRequest } from 'fastify';

export const SIGN_IN_COOKIE = 'recado_dashboard';

export const readCookie = ({ headers }: FastifyRequest, name: string): string | undefined =>
  new RegExp(`(?:^|; )${name}=([\\w.-]+)(?:;|$)`).exec(headers.cookie ?? '')?.[1];

interface CookieOptions {
  /** 0 removes the cookie. */
  lastsMs: number;
  sameSite?: 'Strict' | 'Lax';
  /** The dashboard's own, as the browser sees it. */
  origin?: string;
}

export function setCookie(
  reply: FastifyReply,
  name: string,
  value: string,
  { lastsMs, sameSite = 'Strict', origin = reply.request.headers.origin }: CookieOptions,
): void {
  const scope = `Max-Age=${lastsMs / 1000}; Path=${reply.server.prefix || '/'}`;
  const secure = origin?.startsWith('https:') ? '; Secure' : '';
  reply.header('set-cookie', `${name}=${value}; ${scope}; HttpOnly; SameSite=${sameSite}${secure}`);
}

/** SameSite cookies are still sent from other ports and subdomains. `Sec-Fetch-Site` covers proxies that rewrite Host. */
export function requireOwnOrigin({ headers: { origin = '', host, ...headers } }: FastifyRequest): void {
  if (headers['sec-fetch-site'] === 'same-origin') return;
  if (URL.canParse(origin) && new URL(origin).host === host) return;
  throw new Refusal('foreign-origin', "A change must come from the dashboard's own pages, or carry the key.");
}
