import { EntryText, Id, MemoryResults, Profile, SessionIds, UserIds } from '@recado/contracts';
import { z } from 'zod';
import { eraseUser } from '../../users/erase.ts';
import { withGeneration } from '../../users/generations.ts';
import { editEntry, forgetSession } from '../../users/profile.ts';
import { ACCEPTED, Accepted, type ApiContext, type Router, SearchQuery, USER } from '../context.ts';

export function memoryRoutes(router: Router, api: ApiContext): void {
  const params = UserIds;
  const ofEntry = { params: UserIds.extend({ id: Id }), response: { 202: Accepted } };

  router.get(
    `${USER}/memory`,
    {
      config: { role: 'manager', audit: 'memory.searched' },
      schema: {
        summary: "Search a user's finished sessions",
        params,
        querystring: SearchQuery,
        response: { 200: MemoryResults },
      },
    },
    async ({ params: ids, query: { q, limit } }, reply) =>
      api.bus.ask(
        'memory.search',
        { ...(await withGeneration(api, ids)), query: q, limit },
        undefined,
        api.signalFor(reply),
      ),
  );

  router.delete(
    `${USER}/memory/:session`,
    {
      config: { role: 'manager', audit: 'session.forgotten' },
      schema: {
        summary: 'Forget a session, and what was learned from it alone',
        params: SessionIds,
        response: { 202: Accepted },
      },
    },
    async ({ params: ids }, reply) => {
      await forgetSession(api, ids);
      return reply.code(202).send(ACCEPTED);
    },
  );

  router.get(
    `${USER}/profile`,
    {
      config: { role: 'manager', audit: 'profile.viewed' },
      schema: {
        summary: "Read a user's profile",
        params,
        querystring: z.object({
          history: z.stringbool().default(false).describe('Adds the entries that have ended'),
        }),
        response: { 200: Profile },
      },
    },
    async ({ params: ids, query: { history } }) =>
      api.bus.ask('profile.read', { ...(await withGeneration(api, ids)), history }),
  );

  router.put(
    `${USER}/profile/:id`,
    {
      config: { role: 'manager', audit: 'profile.edited' },
      schema: { ...ofEntry, summary: 'Add or correct an entry', body: z.object({ text: EntryText }) },
    },
    async ({ params: { id, ...ids }, body }, reply) => {
      await editEntry(api, ids, id, body.text);
      return reply.code(202).send(ACCEPTED);
    },
  );

  router.delete(
    `${USER}/profile/:id`,
    {
      config: { role: 'manager', audit: 'profile.edited' },
      schema: { ...ofEntry, summary: 'Delete an entry, with its history' },
    },
    async ({ params: { id, ...ids } }, reply) => {
      await editEntry(api, ids, id, null);
      return reply.code(202).send(ACCEPTED);
    },
  );

  router.delete(
    USER,
    {
      config: { role: 'manager', audit: 'user.erased' },
      schema: { summary: 'Erase a user from every store', params, response: { 202: Accepted } },
    },
    async ({ params: ids }, reply) => {
      await eraseUser(api, ids);
      return reply.code(202).send(ACCEPTED);
    },
  );
}
