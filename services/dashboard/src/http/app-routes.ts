// The routes of the Apps page. Their roles and audit actions are those of the API's routes under /v1/admin/apps.
import {
  AppPut,
  Count,
  Id,
  type Person,
  TRY_SECONDS,
  TurnFilter,
  TurnTry,
  toCriteria,
  Version,
} from '@recado/contracts';
import type { Bus } from '@recado/platform';
import { clean } from '@recado/text';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { byRole } from './declare.ts';
import { Whole } from './schemas.ts';

const APPS_PER_PAGE = 50;
/** A change waits for other services to check it, and for its documents to be indexed. */
const CHANGE_TIMEOUT_MS = 60_000;
/** Ingest gives up first. */
const TRY_TIMEOUT_MS = (TRY_SECONDS + 20) * 1000;

const OfApp = z.object({ app: Id });
const Search = z.object({
  text: z.string().trim().max(255).transform(clean).optional(),
  offset: Whole.default(0),
});

const editorOf = ({ name, role }: Person): Pick<Person, 'name' | 'role'> => ({ name, role });

export function appRoutes(server: FastifyInstance, bus: Bus): void {
  const { manager, admin } = byRole(server);

  manager.get('/api/stored-apps', { query: Search, acrossApps: true }, async (search, { apps }) => ({
    ...(await bus.ask('apps.find', { ...search, apps, limit: APPS_PER_PAGE })),
    perPage: APPS_PER_PAGE,
  }));
  admin.get('/api/templates', {}, () => bus.ask('apps.templates', {}));
  manager.get('/api/app', { query: OfApp }, async (ids, { person }) => {
    const [details, all] = await Promise.all([bus.ask('apps.show', ids), bus.ask('apps.templates', {})]);
    const isUsed = (name: string): boolean => details.versions.some(({ template }) => template === name);
    return { ...details, templates: all.filter(({ name }) => person.role === 'admin' || isUsed(name)) };
  });

  manager.post(
    '/api/app/save',
    { body: OfApp.extend({ ...AppPut.shape, basedOn: Count }), audit: 'app.changed' },
    async (change, { person, request }) => {
      const version = await bus.ask('apps.put', { ...change, editor: editorOf(person) }, CHANGE_TIMEOUT_MS);
      request.audited = { target: `version ${version}` };
      return { version };
    },
  );
  manager.post(
    '/api/app/publish',
    {
      body: OfApp.extend({ version: Version }),
      audit: 'app.published',
      target: ({ version }) => `version ${version}`,
    },
    (chosen, { person }) =>
      bus.ask('apps.publish', { ...chosen, editor: editorOf(person) }, CHANGE_TIMEOUT_MS),
  );

  manager.get(
    '/api/app/turns',
    { query: OfApp.extend(TurnFilter.shape), audit: 'turns.listed' },
    ({ app, ...filter }) => bus.ask('apps.recentTurns', { app, ...toCriteria(filter) }, TRY_TIMEOUT_MS),
  );
  manager.post(
    '/api/app/try',
    { body: OfApp.extend(TurnTry.shape), audit: 'turn.tried' },
    (tried, { person, request }) => {
      request.audited = { user: tried.userId, session: tried.sessionId };
      return bus.ask('apps.try', { ...tried, editor: editorOf(person) }, TRY_TIMEOUT_MS);
    },
  );

  admin.post('/api/app/delete', { body: OfApp, audit: 'app.deleted' }, (ids) =>
    bus.ask('apps.delete', ids, CHANGE_TIMEOUT_MS),
  );

  admin.post('/api/app/add-key', { body: OfApp, audit: 'key.added' }, async (ids, { request }) => {
    const added = await bus.ask('apps.addKey', ids);
    request.audited = { target: added.id };
    return added;
  });
  admin.post(
    '/api/app/remove-key',
    { body: OfApp.extend({ id: Id }), audit: 'key.removed', target: ({ id }) => id },
    (key) => bus.ask('apps.removeKey', key),
  );
}
