import { randomUUID } from 'node:crypto';
import {
  AnyObject,
  CONTROL_ACTIONS,
  Control,
  Count,
  completeEvent,
  Id,
  Refusal,
  Session,
  SessionIds,
  SpelledEvent,
  UserIds,
} from '@recado/contracts';
import { MIB } from '@recado/platform';
import { reserverFor } from '@recado/platform/http/responses';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { cancel, control } from '../../inputs/controls.ts';
import { hasPendingMessage } from '../../inputs/messages.ts';
import { withGeneration } from '../../users/generations.ts';
import { deleteSession } from '../../users/sessions.ts';
import { FOR_TOKENS } from '../browser.ts';
import {
  ACCEPTED,
  Accepted,
  APP,
  type ApiContext,
  AppParams,
  Cursor,
  linkNextPage,
  type Router,
  SESSION,
  USER,
} from '../context.ts';
import { readAtOnce, unlessMissing } from '../follow/log.ts';

const PAGE = { limit: 1_000, maxBytes: 16 * MIB };

const LISTING = {
  querystring: z.object({
    cursor: Cursor.optional(),
    limit: z.coerce.number().int().min(1).max(1_000).default(100),
  }),
  response: { 200: z.object({ sessions: z.array(Session) }) },
};

const BODIES: Partial<Record<Control, z.ZodType<{ reason?: string; upTo?: string } | null | undefined>>> = {
  handoff: z.object({ reason: z.string().max(10_000).optional() }).nullish(),
  cancel: z.object({ upTo: Id.optional().describe('The id of the last message to cancel') }).nullish(),
};

const CONTROLS: Record<Control, string> = {
  finish: 'Archive the session, after the messages before this. It ends a hand-off',
  handoff: 'Give the session to a person, after the messages before this',
  handback: 'Give a handed-off session back to the agent',
  cancel: 'Cancel the messages that have no outcome yet',
};

export function sessionRoutes(router: Router, api: ApiContext): void {
  const { bus, db } = api;
  const params = SessionIds;

  async function readSession(ids: SessionIds, after: number, reply: FastifyReply): Promise<Session> {
    // Checked before the read. In the other order, a first message could end in between, and we would answer 404.
    const isComing = await hasPendingMessage(db, ids);
    const found = await readAtOnce(api, ids, reserverFor(reply), { after, ...PAGE }).catch(unlessMissing);
    if (!found && !isComing) throw new Refusal('not-found', 'There is no such session.');
    if (!found) {
      return {
        id: ids.session,
        appName: ids.app,
        userId: ids.user,
        state: {},
        events: [],
        lastUpdateTime: Date.now() / 1000,
      };
    }
    const last = after + found.session.events.length;
    if (last < found.lastSeq) linkNextPage(reply, last);
    return found.session;
  }

  router.get(
    SESSION,
    {
      config: { role: 'staff', audit: 'session.viewed' },
      schema: {
        summary: 'Read a session as an ADK Session',
        params,
        querystring: z.object({ cursor: Cursor.optional() }),
        response: { 200: Session },
      },
    },
    ({ params: ids, query }, reply) => readSession(ids, query.cursor ?? 0, reply),
  );

  router.get(
    `${USER}/sessions`,
    {
      config: { role: 'manager', audit: 'sessions.listed' },
      schema: {
        summary: "List a user's sessions, oldest first and without their events",
        params: UserIds,
        ...LISTING,
      },
    },
    async ({ params: ids, query: { cursor: after = 0, limit } }, reply) => {
      const { sessions, next } = await bus.ask('session.list', {
        ...(await withGeneration(api, ids)),
        after,
        limit,
      });
      if (next !== undefined) linkNextPage(reply, next);
      return { sessions };
    },
  );

  router.get(
    `${APP}/sessions`,
    {
      config: { role: 'manager', audit: 'sessions.listed' },
      schema: {
        summary: "List every user's sessions, oldest first and without their events",
        params: AppParams,
        ...LISTING,
      },
    },
    async ({ params: { app }, query: { cursor: after = 0, limit } }, reply) => {
      const { sessions, next } = await bus.ask('session.listAll', { app, after, limit });
      if (next !== undefined) linkNextPage(reply, next);
      // The agent may not have processed an erasure yet, so sessions of an older generation are dropped.
      const owners = await Promise.all(
        sessions.map(({ userId }) => withGeneration(api, { app, user: userId })),
      );
      return {
        sessions: sessions.flatMap(({ generation, ...session }, at) =>
          generation === owners[at]?.generation ? [session] : [],
        ),
      };
    },
  );

  router.get(
    `${USER}/state`,
    {
      config: { role: 'manager', audit: 'state.viewed' },
      schema: {
        summary: "Read the state that a user's sessions share",
        params: UserIds,
        response: { 200: z.object({ state: AnyObject }) },
      },
    },
    async ({ params: ids }) => bus.ask('user.state', await withGeneration(api, ids)),
  );

  router.put(
    SESSION,
    {
      config: { audit: false },
      schema: {
        summary: 'Create a session. One that exists is returned unchanged, with 200',
        params,
        body: z.object({ state: AnyObject.nullish() }).nullish(),
        response: { 200: Session, 201: Session },
      },
    },
    async ({ params: ids, body }, reply) => {
      const { created } = await bus.ask('session.create', {
        ...(await withGeneration(api, ids)),
        state: body?.state ?? {},
      });
      return reply.code(created ? 201 : 200).send(await readSession(ids, 0, reply));
    },
  );

  router.delete(
    SESSION,
    {
      config: { role: 'manager', audit: 'session.deleted' },
      schema: {
        summary: "Delete a session's log and state. What memory has archived stays",
        params,
        response: { 204: z.undefined() },
      },
    },
    async ({ params: ids }, reply) => {
      await deleteSession(api, ids);
      return reply.code(204).send();
    },
  );

  router.post(
    `${SESSION}/events`,
    {
      config: { audit: false },
      schema: {
        summary: 'Append an event, for apps that run their own ADK Runner',
        params,
        body: z.object({
          event: SpelledEvent,
          after: Count.describe('How many events the session has so far'),
        }),
        response: { 201: z.object({ seq: Count }) },
      },
    },
    async ({ params: ids, body }, reply) => {
      const event = completeEvent(body.event, { id: randomUUID(), timestamp: Date.now() / 1000 });
      return reply
        .code(201)
        .send(
          await bus.ask('session.append', { ...(await withGeneration(api, ids)), event, after: body.after }),
        );
    },
  );

  for (const name of Control.options) {
    router.post(
      `${SESSION}/${name}`,
      {
        config: { ...(name === 'cancel' && FOR_TOKENS.config), role: 'staff', audit: CONTROL_ACTIONS[name] },
        schema: {
          summary: CONTROLS[name],
          params,
          ...(BODIES[name] && { body: BODIES[name] }),
          response: { 202: Accepted },
        },
      },
      async ({ params: ids, body, person }, reply) => {
        // The admin key is nobody in particular, so its hand-off asks for a person as an API key's does.
        const by = person?.id && person.name;
        const { reason, upTo } = BODIES[name]?.parse(body) ?? {};
        await api.writes.run(reply.raw, ids, () =>
          name === 'cancel' ? cancel(api, ids, upTo) : control(api, ids, name, { reason, by }),
        );
        return reply.code(202).send(ACCEPTED);
      },
    );
  }
}
