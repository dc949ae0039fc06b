// Who may use the dashboard: programs with the admin key or a staff token, and browsers with the cookie of a sign-in.
import { type Person, STAFF_TOKEN_PREFIX } from '@recado/contracts';
import type { Bus } from '@recado/platform';
import {
  ADMIN_KEY_NAME,
  adminGuard,
  bearerOf,
  type Guard,
  NO_KEY_NAME,
  UNKNOWN_TOKEN,
  unauthorized,
} from '@recado/platform/http/guard';
import { endOnRevocation, type Identify } from '@recado/platform/http/open-requests';
import { requireRole } from '@recado/platform/http/roles';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { AdminCookies } from './admin-cookies.ts';
import { readCookie, requireOwnOrigin, SIGN_IN_COOKIE } from './cookies.ts';

export interface Keys {
  adminKey?: string;
  apiKeys: string[];
}

/** Whoever has the admin key, or opens a dashboard that has no keys. */
const ADMIN: Person = { name: 'Admin', role: 'admin', apps: [] };

/** The admin key's cookie has dots, and a person's has none. */
export const isAdminCookie = (cookie: string): boolean => cookie.includes('.');

export class Access {
  readonly adminCookies?: AdminCookies;
  readonly #byKey: Guard;
  readonly #watch: (reply: FastifyReply, identify: Identify) => void;

  constructor(
    server: FastifyInstance,
    readonly keys: Keys,
    private readonly bus: Bus,
  ) {
    if (keys.adminKey) this.adminCookies = new AdminCookies(keys.adminKey, bus);
    server.addHook('onClose', async () => void this.adminCookies?.stop());
    this.#byKey = adminGuard(keys.adminKey, keys.apiKeys);
    this.#watch = endOnRevocation(server, bus);
  }

  /** Checks the role. The app is checked later, since a body may name it. */
  readonly guard: Guard = async (request, reply) => {
    const person = await this.#identify(request, reply);
    requireRole(request, person);
    this.admit(request, person);
  };

  admit(request: FastifyRequest, person: Person = ADMIN): void {
    request.person = person;
    if (person === ADMIN) request.keyName = this.keys.adminKey ? ADMIN_KEY_NAME : NO_KEY_NAME;
  }

  async byCookie(cookie: string): Promise<Person | null> {
    if (!isAdminCookie(cookie)) return this.bus.ask('staff.identify', { cookie });
    return (await this.adminCookies?.isValid(cookie)) ? ADMIN : null;
  }

  async #identify(request: FastifyRequest, reply: FastifyReply): Promise<Person> {
    const token = bearerOf(request);
    if (token.startsWith(STAFF_TOKEN_PREFIX)) {
      const person = await this.#follow(reply, () => this.bus.ask('staff.identify', { token }));
      return person ?? unauthorized(reply, UNKNOWN_TOKEN);
    }

    const cookie = request.headers.authorization ? undefined : readCookie(request, SIGN_IN_COOKIE);
    const person = cookie && (await this.#follow(reply, () => this.byCookie(cookie)));
    if (!person) return this.#byKey(request, reply).then(() => ADMIN);
    if (!['GET', 'HEAD'].includes(request.method)) requireOwnOrigin(request);
    return person;
  }

  async #follow(reply: FastifyReply, identify: Identify): Promise<Person | null> {
    const person = await identify();
    if (person) this.#watch(reply, identify);
    return person;
  }
}
