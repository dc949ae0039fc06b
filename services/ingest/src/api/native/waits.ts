import { randomUUID } from 'node:crypto';
import {
  Approval,
  Decision,
  Id,
  isJsonObject,
  MAX_TRIGGER_CHARS,
  Moment,
  SessionIds,
} from '@recado/contracts';
import type { Guard } from '@recado/platform/http/guard';
import { z } from 'zod';
import { Message } from '../../inputs/messages.ts';
import { ownApproval, ownApprovals, pendingApprovals, waitOf } from '../../waits/calls.ts';
import { answerWait } from '../../waits/end.ts';
import { setTrigger, withdrawTrigger } from '../../waits/triggers.ts';
import { FOR_TOKENS } from '../browser.ts';
import {
  ACCEPTED,
  Accepted,
  APP,
  AppParams,
  type Door,
  type Router,
  requireApp,
  SESSION,
  Words,
} from '../door.ts';
import { GIVES_MESSAGE, respondWithMessage } from './outcome.ts';

const MAX_RESULT_MIB = 4;

const NewTrigger = z.object({
  id: Id.optional().describe('The same id with another time moves a trigger that has not fired'),
  text: Words.max(MAX_TRIGGER_CHARS).describe(
    "The business's words to the model. The user does not see them",
  ),
  at: Moment.nullish().describe('An ISO time with its offset. Default: now'),
});

const params = AppParams.extend({ id: Id });

export function waitRoutes(router: Router, door: Door): void {
  router.post(
    `${SESSION}/triggers`,
    {
      schema: {
        summary: 'Start a turn for the business, now or later',
        params: SessionIds,
        body: NewTrigger,
        ...GIVES_MESSAGE,
      },
    },
    ({ params: ids, query, body: { id = randomUUID(), text, at } }, reply) => {
      requireApp(door, ids.app);
      return respondWithMessage(door, reply, { ids, id, ...query }, () =>
        setTrigger(door, ids, { id, text, dueAt: at ?? 0 }),
      );
    },
  );

  router.delete(
    `${SESSION}/triggers/:id`,
    {
      schema: {
        summary: 'Withdraw a trigger, unless it has fired',
        params: SessionIds.extend({ id: Id }),
        response: { 204: z.undefined() },
      },
    },
    async ({ params: { id, ...ids } }, reply) => {
      requireApp(door, ids.app);
      await withdrawTrigger(door, ids, id);
      return reply.code(204).send();
    },
  );

  router.get(
    `${APP}/approvals`,
    {
      ...FOR_TOKENS,
      schema: {
        summary: 'List the pending approvals, the first to expire first',
        params: AppParams,
        response: { 200: z.object({ approvals: z.array(Approval) }) },
      },
    },
    async ({ params: { app }, userToken }) => {
      requireApp(door, app);
      if (userToken) return { approvals: await ownApprovals(door.db, userToken) };
      return {
        approvals: (await pendingApprovals(door.db, app)).map(({ app: _app, ...approval }) => approval),
      };
    },
  );

  router.post(
    `${APP}/approvals/:id`,
    {
      ...FOR_TOKENS,
      schema: {
        summary: 'Decide an approval. The first decision stands',
        params,
        body: Decision,
        ...GIVES_MESSAGE,
      },
    },
    async ({ params: { app, id }, query, body, userToken }, reply) => {
      const row = await (userToken ? ownApproval(door, userToken, id) : waitOf(door, app, 'approval', id));
      const decision = { ...body, by: userToken?.user ?? body.by };
      return respondWithMessage(door, reply, { ids: row.ids, id, ...query }, () =>
        answerWait(door, row, { decision }),
      );
    },
  );
}

/** Its id cannot be guessed, so it is open to all. Only a caller with a key is told what came of it. */
export function callbackRoute(router: Router, door: Door, guard: Guard): void {
  router.post(
    `${APP}/callbacks/:id`,
    {
      bodyLimit: MAX_RESULT_MIB * 2 ** 20,
      schema: {
        summary: 'Give a deferred call its result. Without a key, the answer is a bare 202',
        security: [{}, { key: [] }],
        params,
        body: z.object({ result: z.unknown().refine((result) => result !== undefined, 'is needed') }),
        ...GIVES_MESSAGE,
        response: { 200: Message, 202: z.union([Message, Accepted]) },
      },
    },
    async (request, reply) => {
      const { params, query, body } = request;
      const row = await waitOf(door, params.app, 'callback', params.id);
      const result = isJsonObject(body.result) ? body.result : { output: body.result };
      const answer = (): Promise<Message> => answerWait(door, row, { result });
      const hasKey = await guard(request, reply).then(
        () => true,
        () => false,
      );
      if (hasKey) return respondWithMessage(door, reply, { ids: row.ids, id: row.id, ...query }, answer);
      await answer();
      return reply.removeHeader('www-authenticate').code(202).send(ACCEPTED);
    },
  );
}
