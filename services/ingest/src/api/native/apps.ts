import {
  AppDetails,
  AppPut,
  appsOf,
  Comparison,
  Id,
  ListedApp,
  RecentTurns,
  TurnFilter,
  TurnTry,
  toCriteria,
  Version,
} from '@recado/contracts';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import {
  addKey,
  deleteApp,
  type Editor,
  listApps,
  publishVersion,
  putApp,
  recentTurns,
  removeKey,
  showApp,
  tryTurn,
} from '../../apps/index.ts';
import {
  ACCEPTED,
  Accepted,
  type ApiContext,
  AppParams,
  Cursor,
  linkNextPage,
  type Router,
} from '../context.ts';

const APPS = '/v1/admin/apps';
const APP = `${APPS}/:app`;

const Chosen = z.object({ version: Version });

const editorOf = ({ person, keyName = '' }: FastifyRequest): Editor =>
  person ?? { name: keyName, role: 'admin' };

export function appRoutes(router: Router, api: ApiContext): void {
  router.get(
    APPS,
    {
      config: { role: 'manager', acrossApps: true },
      schema: {
        summary: 'List the apps that were made from templates, by name',
        querystring: z.object({
          cursor: Cursor.optional(),
          limit: z.coerce.number().int().min(1).max(1_000).default(1_000),
        }),
        response: { 200: z.object({ apps: z.array(ListedApp) }) },
      },
    },
    async ({ person, query: { cursor: offset = 0, limit } }, reply) => {
      const found = await listApps(api, { only: person && appsOf(person), limit: limit + 1, offset });
      if (found.length > limit) linkNextPage(reply, offset + limit);
      return { apps: found.slice(0, limit) };
    },
  );

  router.get(
    APP,
    {
      config: { role: 'manager' },
      schema: {
        summary: "An app's settings without its secrets, its versions and its keys",
        params: AppParams,
        response: { 200: AppDetails },
      },
    },
    ({ params }) => showApp(api, params.app),
  );

  router.put(
    APP,
    {
      config: { role: 'manager', audit: 'app.changed' },
      schema: {
        summary: 'Add an app, or a version of it. It is live on return. A secret that is left out is kept',
        params: AppParams,
        body: AppPut,
        response: { 200: Chosen },
      },
    },
    async (request) => {
      const version = await putApp(api, request.params.app, request.body, editorOf(request));
      request.audited = { target: `version ${version}` };
      return { version };
    },
  );

  router.delete(
    APP,
    {
      config: { audit: 'app.deleted' },
      schema: {
        summary: 'Delete an app, and erase all its data. That is done when the status shows no backlog',
        params: AppParams,
        response: { 202: Accepted },
      },
    },
    async ({ params }, reply) => {
      await deleteApp(api, params.app);
      return reply.code(202).send(ACCEPTED);
    },
  );

  router.post(
    `${APP}/publish`,
    {
      config: { role: 'manager', audit: 'app.published' },
      schema: {
        summary: 'Give a version to all users, to end a trial or to roll back',
        params: AppParams,
        body: Chosen,
        response: { 200: Chosen },
      },
    },
    async (request) => {
      const { version } = request.body;
      await publishVersion(api, request.params.app, version, editorOf(request));
      request.audited = { target: `version ${version}` };
      return { version };
    },
  );

  router.get(
    `${APP}/turns`,
    {
      config: { role: 'manager', audit: 'turns.listed' },
      schema: {
        summary: "List an app's latest turns that settings can be tried on",
        params: AppParams,
        querystring: TurnFilter,
        response: { 200: RecentTurns },
      },
    },
    ({ params, query }) => recentTurns(api, params.app, toCriteria(query)),
  );

  router.post(
    `${APP}/try`,
    {
      config: { role: 'manager', audit: 'turn.tried' },
      schema: {
        summary:
          'Play a recorded turn against settings or a version. No tool runs, and only its cost is stored',
        params: AppParams,
        body: TurnTry,
        response: { 200: Comparison },
      },
    },
    (request) => {
      request.audited = { user: request.body.userId, session: request.body.sessionId };
      return tryTurn(api, request.params.app, request.body, editorOf(request));
    },
  );

  router.post(
    `${APP}/keys`,
    {
      config: { audit: 'key.added' },
      schema: {
        summary: 'Make an API key that opens this app alone',
        params: AppParams,
        response: { 201: z.object({ id: z.string(), key: z.string().describe('Shown only this once') }) },
      },
    },
    async (request, reply) => {
      const added = await addKey(api, request.params.app);
      request.audited = { target: added.id };
      return reply.code(201).header('cache-control', 'no-store').send(added);
    },
  );

  router.delete(
    `${APP}/keys/:id`,
    {
      config: { audit: 'key.removed' },
      schema: {
        summary: 'End a key, and the streams that it has open',
        params: AppParams.extend({ id: Id }),
        response: { 204: z.undefined() },
      },
    },
    async (request, reply) => {
      request.audited = { target: request.params.id };
      await removeKey(api, request.params.app, request.params.id);
      return reply.code(204).send();
    },
  );
}
