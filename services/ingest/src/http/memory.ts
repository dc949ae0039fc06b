import {
  canonicalJson,
  completeEvent,
  Id,
  IncomingEvent,
  keyOf,
  MemoryResults,
  userKey,
} from '@recado/contracts';
import { z } from 'zod';
import { present } from '../order.ts';
import { ACCEPTED, Accepted, type Door, type Router, SearchQuery, USER, UserParams } from './route.ts';

const ImportedSession = z.object({ id: Id, events: z.array(IncomingEvent) });

export function memoryRoutes(router: Router, door: Door): void {
  const params = UserParams;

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

  router.post(
    `${USER}/memory`,
    {
      schema: {
        summary: "Add an ADK Session to a user's memory",
        params,
        body: ImportedSession,
        response: { 202: Accepted },
      },
    },
    async ({ params: ids, body }, reply) => {
      // An id that is made from the event is the same next time, so that importing twice changes nothing.
      const events = body.events.map((event, index) =>
        completeEvent(event, { id: keyOf(index, canonicalJson(event)), timestamp: Date.now() / 1000 }),
      );
      await door.mailbox.writeAsPresent(userKey(ids), (tx, generation) =>
        tx.tell('session.imported', { ...ids, generation, session: body.id, firstSeq: 1, events }),
      );
      return reply.code(202).send(ACCEPTED);
    },
  );

  router.delete(
    USER,
    { schema: { summary: 'Erase a user from every store', params, response: { 202: Accepted } } },
    async ({ params: ids }, reply) => {
      await door.mailbox.writeAsNext(userKey(ids), (tx, generation) =>
        tx.tell('user.erased', { ...ids, generation }),
      );
      return reply.code(202).send(ACCEPTED);
    },
  );
}
