// What a person may open. A route is for admins alone unless its config names a lesser role.
import { appsOf, hasRole, type Person, Refusal, type Role } from '@recado/contracts';
import type { FastifyRequest } from 'fastify';
import type { ZodObject } from 'zod';

export interface RouteAccess {
  /** The least role that may use the route, for the app that the request names. */
  role?: Role;
  /** For a route that need not name an app. Its handler must limit what it shows to the person's apps. */
  acrossApps?: boolean;
}

declare module 'fastify' {
  interface FastifyRequest {
    /** Set once they are known, and their role opens the route. */
    person?: Person;
  }
  interface FastifyContextConfig extends RouteAccess {}
}

export function requireRole(request: FastifyRequest, person: Person): void {
  const { role = 'admin' } = request.routeOptions.config;
  if (!hasRole(person, role))
    throw new Refusal('forbidden', `This needs the role "${role}", and yours is "${person.role}".`);
}

export function requireOwnApp(request: FastifyRequest, person: Person): void {
  const apps = appsOf(person);
  const app = namedIn(request, 'app');
  if (!apps) return;
  if (app === undefined ? !request.routeOptions.config.acrossApps : !apps.includes(app as string))
    throw new Refusal('forbidden', `This is outside your apps, which are: ${apps.join(', ')}.`);
}

/** A field of the path, or one that the route's schema declares. Its handler would ignore any other. */
export function namedIn(request: FastifyRequest, field: 'app' | 'user' | 'session'): unknown {
  const { querystring, body } = request.routeOptions.schema ?? {};
  const declares = (schema: unknown): boolean => field in ((schema as ZodObject | undefined)?.shape ?? {});
  const read = (part: unknown): unknown => (part as Record<string, unknown> | null | undefined)?.[field];
  if (read(request.params) !== undefined) return read(request.params);
  if (declares(querystring)) return read(request.query);
  return declares(body) ? read(request.body) : undefined;
}
