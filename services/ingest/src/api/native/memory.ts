import { MemoryResults, UserIds } from '@recado/contracts';
import { eraseUser, present } from '../../users/generations.ts';
import { ACCEPTED, Accepted, type Door, type Router, SearchQuery, USER } from '../door.ts';

export function memoryRoutes(router: Router, door: Door): void {
  const params = UserIds;

  router.get(
    `${USER}/memory`,
    {
      schema: {
        summary: "Search a user's finished sessions",
        params,
        querystring: SearchQuery,
        response: { 200: MemoryResults },
      },
    },
    async ({ params: ids, query: { q, limit } }) =>
      door.bus.ask('memory.search', { ...(await present(door, ids)), query: q, limit }),
  );

  router.delete(
    USER,
    { schema: { summary: 'Erase a user from every store', params, response: { 202: Accepted } } },
    async ({ params: ids }, reply) => {
      await eraseUser(door, ids);
      return reply.code(202).send(ACCEPTED);
    },
  );
}
