import { randomUUID } from 'node:crypto';
import {
  Approval,
  Decision,
  decisionAction,
  Id,
  isJsonObject,
  MAX_TRIGGER_CHARS,
  Moment,
  SessionIds,
} from '@recado/contracts';
import { z } from 'zod';
import { Message } from '../../inputs/messages.ts';
import { readMessageOrWait } from '../../waits/as-messages.ts';
import {
  ownApproval,
  ownApprovals,
  pendingApprovals,
  requireOperators,
  requireWait,
} from '../../waits/calls.ts';
import { answerWait } from '../../waits/end.ts';
import { setTrigger, withdrawTrigger } from '../../waits/triggers.ts';
import { FOR_TOKENS, limitedFor } from '../browser.ts';
import {
  ACCEPTED,
  Accepted,
  APP,
  type ApiContext,
  AppParams,
  type Router,
  requireApp,
  SESSION,
  Words,
} from '../context.ts';
import { acceptAndRespond, GIVES_MESSAGE, respondWithMessage } from './outcome.ts';

const MAX_RESULT_MIB = 4;

const NewTrigger = z
  .object({
    id: Id.optional().describe('The same id with another time moves a trigger that has not fired'),
    text: Words.max(MAX_TRIGGER_CHARS).describe(
      "The business's words to the model. The user does not see them",
    ),
    at: Moment.nullish().describe('An ISO time with its offset. Default: now'),
    expiresAt: Moment.nullish().describe('Its words are not sent after this. Default: a day after it is due'),
    channel: Id.optional().describe(
      "One on which the user has an identity. The turn is then in the user's session there",
    ),
  })
  .refine(({ at, expiresAt }) => (expiresAt ?? Infinity) >= (at ?? 0), 'expiresAt must not be before at');

const params = AppParams.extend({ id: Id });

export function waitRoutes(router: Router, api: ApiContext): void {
  router.post(
    `${SESSION}/triggers`,
    {
      config: { audit: false },
      schema: {
        summary: 'Start a turn for the business, now or later',
        params: SessionIds,
        body: NewTrigger,
        ...GIVES_MESSAGE,
      },
    },
    async ({ params, query, body: { id: name = randomUUID(), at, expiresAt, ...trigger } }, reply) => {
      requireApp(api, params.app);
      const set = { ...trigger, id: name, dueAt: at ?? 0, expiresAt: expiresAt ?? undefined };
      const { ids, id } = await api.writes.run(reply.raw, params, () => setTrigger(api, params, set));
      return respondWithMessage(api, reply, { ids, id, ...query }, () => readMessageOrWait(api.db, ids, id));
    },
  );

  router.delete(
    `${SESSION}/triggers/:id`,
    {
      config: { audit: 'trigger.withdrawn' },
      schema: {
        summary: 'Withdraw a trigger, and its words that have not gone out',
        params: SessionIds.extend({ id: Id }),
        response: { 204: z.undefined() },
      },
    },
    async ({ params: { id, ...ids } }, reply) => {
      requireApp(api, ids.app);
      await api.writes.run(reply.raw, ids, () => withdrawTrigger(api, ids, id));
      return reply.code(204).send();
    },
  );

  router.get(
    `${APP}/approvals`,
    {
      config: { ...FOR_TOKENS.config, role: 'staff', audit: 'approvals.listed' },
      schema: {
        summary: 'List the pending approvals, the first to expire first',
        params: AppParams,
        response: { 200: z.object({ approvals: z.array(Approval) }) },
      },
    },
    async ({ params: { app }, userToken }) => {
      requireApp(api, app);
      if (userToken) return { approvals: await ownApprovals(api.db, userToken) };
      return {
        approvals: (await pendingApprovals(api.db, [app])).map(({ app: _app, ...approval }) => approval),
      };
    },
  );

  router.post(
    `${APP}/approvals/:id`,
    {
      config: { ...FOR_TOKENS.config, role: 'staff', audit: 'approval.decided' },
      schema: {
        summary: 'Decide an approval. The first decision stands',
        params,
        body: Decision,
        ...GIVES_MESSAGE,
      },
    },
    async ({ params: { app, id }, query, body, userToken, person }, reply) => {
      const row = await (userToken
        ? ownApproval(api.db, userToken, id)
        : requireWait(api.db, app, 'approval', id));
      if (person) requireOperators(row);
      reply.request.audited = { ...row.ids, action: decisionAction(body) };
      const decision = { ...body, by: userToken?.user ?? person?.name ?? body.by };
      return acceptAndRespond(api, reply, { ids: row.ids, id, ...query }, async () =>
        answerWait(await limitedFor(api, reply.request), row, { decision }),
      );
    },
  );
}

/** A callback's id cannot be guessed, so the route needs no key. Only a caller with a key is shown the outcome. */
export function callbackRoute(router: Router, api: ApiContext): void {
  router.post(
    `${APP}/callbacks/:id`,
    {
      bodyLimit: MAX_RESULT_MIB * 2 ** 20,
      config: { audit: false },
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
      const row = await requireWait(api.db, params.app, 'callback', params.id);
      const result = isJsonObject(body.result) ? body.result : { output: body.result };
      const answer = (): Promise<Message> => answerWait(api, row, { result });
      const hasKey = await api.keys.guard(request, reply).then(
        () => true,
        () => false,
      );
      if (hasKey) return respondWithMessage(api, reply, { ids: row.ids, id: row.id, ...query }, answer);
      await answer();
      return reply.removeHeader('www-authenticate').code(202).send(ACCEPTED);
    },
  );
}
