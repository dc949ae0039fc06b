import { hash } from 'node:crypto';
import { STAFF_TOKEN_PREFIX } from '@recado/contracts';
import type { Apps, ServiceContext } from '@recado/platform';
import {
  ADMIN_KEY_NAME,
  adminGuard,
  bearerGuard,
  bearerOf,
  type Guard,
  guard,
  keyMatcher,
  NO_KEY_NAME,
  UNKNOWN_TOKEN,
  unauthorized,
} from '@recado/platform/http/guard';
import { endOnRevocation, type Identify } from '@recado/platform/http/open-requests';
import { requireOwnApp, requireRole } from '@recado/platform/http/roles';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { APP_KEY_PREFIX, hashOfKey } from '../apps/index.ts';
import { findByToken } from '../staff/index.ts';

export interface ApiKeys {
  /** These open every app. */
  general: string[];
  byApp: ReadonlyMap<string, string[]>;
}

type Matcher = (request: FastifyRequest) => boolean;

const FINGERPRINT_CHARS = 6;

/** Who may use the API. Once there is any API key, every app needs a key, or the token of one of its staff. */
export class Keys {
  /** The admin key too. */
  readonly all: string[];
  /** For a route that names no app in its path, and so must ask `opens` or `require` itself. */
  readonly anyKeyGuard: Guard;
  readonly adminGuard: Guard;
  /** The metrics cover every app, so an app's own key does not open them. */
  readonly metricsGuard: Guard;
  readonly #apps: Apps;
  readonly #isGeneral: Matcher;
  readonly #appMatchers: Map<string, Matcher>;

  constructor(
    { general, byApp }: ApiKeys,
    adminKey: string | undefined,
    server: FastifyInstance,
    ingest: ServiceContext,
  ) {
    const { apps } = ingest;
    const watch = endOnRevocation(server, ingest.bus);
    const byStaffToken = staffGuard(ingest, watch);
    this.#apps = apps;
    const apiKeys = [...general, ...[...byApp.values()].flat()];
    const adminKeys = adminKey ? [adminKey] : [];
    const forEveryApp = [...adminKeys, ...general];
    this.all = [...adminKeys, ...apiKeys];
    const needsKey = (): boolean => apiKeys.length > 0 || apps.hasKeys;
    const isForEveryApp = keyMatcher(forEveryApp);
    this.#isGeneral = (request) => !needsKey() || isForEveryApp(request);
    this.#appMatchers = new Map([...byApp].map(([app, keys]) => [app, keyMatcher(keys)]));

    // A key is only looked up here once a guard has let it in.
    const names = new Map(this.all.map((key) => [key, key === adminKey ? ADMIN_KEY_NAME : nameOf(key)]));
    const orStaff =
      (byKey: Guard): Guard =>
      async (request, reply) => {
        const bearer = bearerOf(request);
        if (bearer.startsWith(STAFF_TOKEN_PREFIX)) return byStaffToken(request, reply);
        await byKey(request, reply);
        request.keyName = names.get(bearer) ?? NO_KEY_NAME;
      };
    const places = byApp.size > 0 ? "RECADO_API_KEYS or the app's apiKeys" : 'RECADO_API_KEYS';
    const withKey = orStaff(bearerGuard(this.all, places));
    const withoutKey = orStaff(guard([], places));
    const withAppKey = appKeyGuard(apps, watch);
    this.anyKeyGuard = (request, reply) => {
      if (bearerOf(request).startsWith(APP_KEY_PREFIX)) return withAppKey(request, reply);
      return needsKey() ? withKey(request, reply) : withoutKey(request, reply);
    };
    this.adminGuard = orStaff(adminGuard(adminKey, apiKeys));
    this.metricsGuard =
      forEveryApp.length > 0
        ? orStaff(guard(forEveryApp, 'RECADO_API_KEYS or RECADO_ADMIN_KEY'))
        : this.adminGuard;
  }

  /** An app's key passes only where the path names that app. A user token has been checked before. */
  readonly guard: Guard = async (request, reply) => {
    if (request.userToken) return;
    await this.anyKeyGuard(request, reply);
    if (!request.person) this.require(reply, (request.params as { app?: string }).app);
  };

  opens(request: FastifyRequest, app = ''): boolean {
    const { person } = request;
    if (person) return person.role === 'admin' || person.apps.includes(app);
    if (bearerOf(request).startsWith(APP_KEY_PREFIX))
      return this.#apps.appOfKey(hashOfKey(bearerOf(request))) === app;
    return this.#isGeneral(request) || (this.#appMatchers.get(app)?.(request) ?? false);
  }

  require(reply: FastifyReply, app?: string): void {
    if (!this.opens(reply.request, app))
      unauthorized(reply, 'This key opens only the routes of its own app.');
  }
}

/** Tells keys apart in the audit trail, and gives none of them away. */
const nameOf = (key: string): string => `API key ${hash('sha256', key).slice(0, FINGERPRINT_CHARS)}`;

type Watch = ReturnType<typeof endOnRevocation>;

/** For the key of a stored app. Which app it opens is checked later, as for a key of the config. */
function appKeyGuard(apps: Apps, watch: Watch): Guard {
  return async (request, reply) => {
    const key = bearerOf(request);
    const hash = hashOfKey(key);
    if (!apps.appOfKey(hash)) unauthorized(reply, 'This key is not known. It may have been deleted.');
    const name = nameOf(key);
    request.keyName = name;
    watch(reply, async () => (apps.appOfKey(hash) ? { name, role: 'admin', apps: [] } : null));
  };
}

/** A token is looked up for every request, so that removing it takes effect at once in every copy. */
function staffGuard({ db }: ServiceContext, watch: Watch): Guard {
  return async (request, reply) => {
    const identify: Identify = () => findByToken(db, bearerOf(request));
    const person = (await identify()) ?? unauthorized(reply, UNKNOWN_TOKEN);
    requireRole(request, person);
    requireOwnApp(request, person);
    request.person = person;
    watch(reply, identify);
  };
}
