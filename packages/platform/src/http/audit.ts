// The audit trail follows from the routes. Every change, and every read that names a user, is recorded unless its
// route says `audit: false`.
import { randomUUID } from 'node:crypto';
import { type AuditAction, keyOf, type NewAuditEntry } from '@recado/contracts';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Log } from '../log.ts';
import { retriedWrites } from './retried-writes.ts';
import { namedIn } from './roles.ts';

export interface RouteAudit {
  /** What the trail calls a request. By default that is the route's method and pattern. */
  audit?: AuditAction | false;
}

declare module 'fastify' {
  interface FastifyRequest {
    /** How the trail names the key that let the request in. A request with no key and no person is not recorded. */
    keyName?: string;
    /** For a handler to set, where it knows more than the request names. It overrides `audit: false`. */
    audited?: Partial<Pick<NewAuditEntry, 'action' | 'app' | 'user' | 'session' | 'target'>>;
  }
  interface FastifyContextConfig extends RouteAudit {}
}

/** Pages ask again every few seconds, so the same read by the same reader is recorded once in this time. */
const SAME_READ_MS = 600_000;
const MAX_READS_REMEMBERED = 50_000;
const LOOKING = /\.(viewed|searched|listed)$|^(GET|HEAD) /;

/** Register before every route. A read is recorded before anything is shown, and a change once it has succeeded. */
export function auditRequests(
  server: FastifyInstance,
  store: (entry: NewAuditEntry) => Promise<unknown>,
  log: Log,
): void {
  const write = retriedWrites(server, 'audit entries', log);
  const keep = (entry: NewAuditEntry): Promise<void> => write(() => store(entry));
  const isRepeat = repeatedReads();
  const recorded = new WeakSet<FastifyRequest>();

  function record(request: FastifyRequest, done: () => void): void {
    const act = recorded.has(request) ? undefined : actOf(request);
    if (act) recorded.add(request);
    if (!act || (isRead(request) && isRepeat(act))) done();
    else void keep({ ...act, id: randomUUID(), at: Date.now() }).then(done);
  }

  server.addHook('preHandler', (request, _reply, done) => (isRead(request) ? record(request, done) : done()));
  server.addHook('onSend', (request, reply, _payload, done) =>
    reply.statusCode < 400 ? record(request, done) : done(),
  );
  // A reply that was handed to another server, such as Bull Board, has no `onSend`.
  server.addHook('onResponse', (request, reply, done) =>
    reply.statusCode < 400 ? record(request, done) : done(),
  );
}

type Act = Omit<NewAuditEntry, 'id' | 'at'>;

const isRead = ({ method }: FastifyRequest): boolean => method === 'GET' || method === 'HEAD';

function actOf(request: FastifyRequest): Act | undefined {
  const { person, keyName, method, audited } = request;
  const by = keyName ?? person?.name;
  if (by === undefined) return undefined;
  const { config, url } = request.routeOptions;
  if (config.audit === false && !audited) return undefined;
  const [app, user, session] = (['app', 'user', 'session'] as const).map(
    (field) => namedIn(request, field) as string | undefined,
  );
  const action = config.audit || `${method} ${url}`;
  const act = { by, staffId: person?.id, action, app, user, session, ...audited };
  return config.audit || audited || act.user !== undefined || !isRead(request) ? act : undefined;
}

/** Only looking is merged. Each export counts. */
function repeatedReads(): (act: Act) => boolean {
  const seen = new Set<string>();
  let since = 0;
  return (act) => {
    if (!LOOKING.test(act.action)) return false;
    if (Date.now() - since > SAME_READ_MS || seen.size >= MAX_READS_REMEMBERED) {
      seen.clear();
      since = Date.now();
    }
    const key = keyOf(JSON.stringify(act));
    if (seen.has(key)) return true;
    seen.add(key);
    return false;
  };
}
