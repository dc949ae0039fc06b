// How a page's route is declared: `manager.post(path, { body, audit }, handler)` opens it to managers and admins.
import { appsOf, type Person, type Role } from '@recado/contracts';
import type { RouteAudit } from '@recado/platform/http/audit';
import { type Reserve, reserverFor } from '@recado/platform/http/responses';
import type { RouteAccess } from '@recado/platform/http/roles';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { ZodType } from 'zod';

/** Below admin, the query or body must be an object with the `app`, unless the route is `acrossApps`. */
type Options = Omit<RouteAccess, 'role'> & RouteAudit;

interface PostOptions<Body> extends Options {
  body: ZodType<Body>;
  /** What the audit trail says was changed. */
  target?(body: NoInfer<Body>): string;
}

interface Caller {
  person: Person;
  /** The apps that a list must be limited to, or undefined for all. */
  apps?: string[];
  reserve: Reserve;
  request: FastifyRequest;
  reply: FastifyReply;
}

type Handler<Input> = (input: Input, caller: Caller) => unknown;

interface RoleRouter {
  get<Query>(path: string, options: Options & { query?: ZodType<Query> }, read: Handler<Query>): void;
  post<Body>(path: string, options: PostOptions<Body>, act: Handler<Body>): void;
}

export function byRole(server: FastifyInstance): Record<Role, RoleRouter> {
  const routerFor = (role: Role): RoleRouter => ({
    get: (path, { query, ...config }, read) =>
      void server.get(
        path,
        { schema: query && { querystring: query }, config: { ...config, role } },
        async (request, reply) => read(request.query as never, callerOf(request, reply)),
      ),
    post: (path, { body, target, ...config }, act) =>
      void server.post(path, { schema: { body }, config: { ...config, role } }, async (request, reply) => {
        if (target) request.audited = { target: target(request.body as never) };
        return act(request.body as never, callerOf(request, reply));
      }),
  });
  return { staff: routerFor('staff'), manager: routerFor('manager'), admin: routerFor('admin') };
}

function callerOf(request: FastifyRequest, reply: FastifyReply): Caller {
  const person = request.person as Person;
  return { person, apps: appsOf(person), reserve: reserverFor(reply), request, reply };
}
