import { randomUUID } from 'node:crypto';
import {
  AnyObject,
  completeEvent,
  type Event,
  type IncomingEvent,
  Refusal,
  type Session,
  SessionIds,
  UserIds,
} from '@recado/contracts';
import type { FastifyReply } from 'fastify';
import { present } from '../../users/generations.ts';
import { importSessions } from '../../users/import.ts';
import { deleteSession } from '../../users/sessions.ts';
import type { ApiContext, Router } from '../context.ts';
import { countEvents, readSession } from '../follow/log.ts';
import { CreateSession, UpdateMemory, UpdateSession } from './requests.ts';

const USER = '/apps/:app/users/:user';
const SESSION = `${USER}/sessions/:session`;
const SESSIONS_PER_READ = 1_000;

export function sessionRoutes(router: Router, api: ApiContext): void {
  router.get(`${USER}/sessions`, { schema: { params: UserIds } }, ({ params }) => list(api, params));

  router.post(
    `${USER}/sessions`,
    { schema: { params: UserIds, body: CreateSession.nullish() } },
    ({ params, body }, reply) =>
      create(api, { ...params, session: body?.sessionId ?? randomUUID() }, body ?? {}, reply),
  );

  router.post(
    SESSION,
    { schema: { params: SessionIds, body: AnyObject.nullish() } },
    ({ params, body }, reply) => create(api, params, { state: body ?? {} }, reply),
  );

  router.get(SESSION, { schema: { params: SessionIds } }, ({ params }) => readSession(api, params));

  router.patch(
    SESSION,
    { schema: { params: SessionIds, body: UpdateSession } },
    async ({ params: ids, body: { stateDelta } }) => {
      const event = { invocationId: `p-${randomUUID()}`, author: 'user', actions: { stateDelta } };
      await append(api, ids, completed(event));
      return readSession(api, ids);
    },
  );

  router.delete(SESSION, { schema: { params: SessionIds } }, async ({ params: ids }) => {
    await deleteSession(api, ids);
    return null;
  });

  router.patch(
    `${USER}/memory`,
    { schema: { params: UserIds, body: UpdateMemory } },
    async ({ params: ids, body }) => {
      // The events are copied to memory now. A `finish` reads them later, when the caller may have deleted them.
      const session = await readSession(api, { ...ids, session: body.sessionId });
      await importSessions(api, ids, [session], 0);
      return null;
    },
  );
}

async function list(api: ApiContext, ids: UserIds): Promise<Session[]> {
  const user = await present(api, ids);
  const sessions: Session[] = [];
  for (let after = 0; ; ) {
    const page = await api.bus.ask('session.list', { ...user, after, limit: SESSIONS_PER_READ });
    sessions.push(...page.sessions);
    if (page.next === undefined) return sessions;
    after = page.next;
  }
}

async function create(
  api: ApiContext,
  ids: SessionIds,
  { state = {}, events = [] }: CreateSession,
  reply: FastifyReply,
): Promise<Session | FastifyReply> {
  const stored = events.filter(({ partial }) => !partial).map(completed);
  const { created } = await api.bus.ask('session.create', {
    ...(await present(api, ids)),
    state,
    events: stored,
  });
  if (!created) return reply.code(409).send({ detail: `Session already exists: ${ids.session}` });
  return readSession(api, ids);
}

/** ADK's requests do not say which events the sender has seen, so this appends at the end, retrying on a race. */
async function append(api: ApiContext, ids: SessionIds, event: Event): Promise<void> {
  const after = await countEvents(api, ids);
  try {
    await api.bus.ask('session.append', { ...(await present(api, ids)), event, after });
  } catch (error) {
    if (!(error instanceof Refusal && error.code === 'stale-session')) throw error;
    await append(api, ids, event);
  }
}

const completed = (event: IncomingEvent): Event =>
  completeEvent(event, { id: randomUUID(), timestamp: Date.now() / 1000 });
