import { randomUUID } from 'node:crypto';
import {
  AnyObject,
  completeEvent,
  type Event,
  encodeJson,
  type IncomingEvent,
  Refusal,
  type Session,
  SessionIds,
  UserIds,
} from '@recado/contracts';
import { reserverFor } from '@recado/platform/http/responses';
import { readLog } from '@recado/platform/http/session-log';
import type { FastifyReply } from 'fastify';
import { withGeneration } from '../../users/generations.ts';
import { importSessions } from '../../users/import.ts';
import { deleteSession } from '../../users/sessions.ts';
import type { ApiContext, Router } from '../context.ts';
import { sendJsonPieces } from '../event-stream.ts';
import { countEvents, readStart, readWhole } from '../follow/log.ts';
import { withoutCredentials } from './credentials.ts';
import { CreateSession, UpdateMemory, UpdateSession } from './requests.ts';

const USER = '/apps/:app/users/:user';
const SESSION = `${USER}/sessions/:session`;
const SESSIONS_PER_READ = 1_000;

export function sessionRoutes(router: Router, api: ApiContext): void {
  router.get(
    `${USER}/sessions`,
    { config: { audit: 'sessions.listed' }, schema: { params: UserIds } },
    ({ params }) => list(api, params),
  );

  router.post(
    `${USER}/sessions`,
    { config: { audit: false }, schema: { params: UserIds, body: CreateSession.nullish() } },
    ({ params, body }, reply) =>
      create(api, { ...params, session: body?.sessionId ?? randomUUID() }, body ?? {}, reply),
  );

  router.post(
    SESSION,
    { config: { audit: false }, schema: { params: SessionIds, body: AnyObject.nullish() } },
    ({ params, body }, reply) => create(api, params, { state: body ?? {} }, reply),
  );

  router.get(
    SESSION,
    { config: { audit: 'session.viewed' }, schema: { params: SessionIds } },
    ({ params }, reply) => sendSession(api, params, reply),
  );

  router.patch(
    SESSION,
    { config: { audit: 'state.changed' }, schema: { params: SessionIds, body: UpdateSession } },
    async ({ params: ids, body: { stateDelta } }, reply) => {
      const event = { invocationId: `p-${randomUUID()}`, author: 'user', actions: { stateDelta } };
      await append(api, ids, completed(event));
      return sendSession(api, ids, reply);
    },
  );

  router.delete(
    SESSION,
    { config: { audit: 'session.deleted' }, schema: { params: SessionIds } },
    async ({ params: ids }) => {
      await deleteSession(api, ids);
      return null;
    },
  );

  router.patch(
    `${USER}/memory`,
    { config: { audit: 'memory.imported' }, schema: { params: UserIds, body: UpdateMemory } },
    async ({ params: ids, body }, reply) => {
      // The events are copied to memory now. A `finish` reads them later, when the caller may have deleted them.
      const session = await readWhole(api, { ...ids, session: body.sessionId }, reserverFor(reply));
      await importSessions(api, ids, [session], 0);
      return null;
    },
  );
}

async function list(api: ApiContext, ids: UserIds): Promise<Session[]> {
  const user = await withGeneration(api, ids);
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
    ...(await withGeneration(api, ids)),
    state,
    events: stored,
  });
  if (!created) return reply.code(409).send({ detail: `Session already exists: ${ids.session}` });
  return sendSession(api, ids, reply);
}

/** ADK has no pages, so a session that is not small is written as it is read. */
async function sendSession(api: ApiContext, ids: SessionIds, reply: FastifyReply): Promise<Session> {
  const ref = await withGeneration(api, ids);
  const { session, lastSeq } = await readStart(api, ref);
  if (session.events.length === lastSeq) return session;

  const { events: _first, ...head } = session;
  async function* pieces(): AsyncGenerator<string> {
    let count = 0;
    const toItem = (event: Event): string =>
      `${count++ > 0 ? ',' : ''}${encodeJson(withoutCredentials(event))}`;
    yield `${encodeJson(withoutCredentials(head)).slice(0, -1)},"events":[`;
    for await (const events of readLog(api.bus, ref, reserverFor(reply), { upTo: lastSeq }))
      yield events.map(toItem).join('');
    yield ']}';
  }
  return sendJsonPieces(reply, pieces());
}

/** ADK's requests do not say which events the sender has seen, so this appends at the end, retrying on a race. */
async function append(api: ApiContext, ids: SessionIds, event: Event): Promise<void> {
  const after = await countEvents(api, ids);
  try {
    await api.bus.ask('session.append', { ...(await withGeneration(api, ids)), event, after });
  } catch (error) {
    if (!(error instanceof Refusal && error.code === 'stale-session')) throw error;
    await append(api, ids, event);
  }
}

const completed = (event: IncomingEvent): Event =>
  completeEvent(event, { id: randomUUID(), timestamp: Date.now() / 1000 });
