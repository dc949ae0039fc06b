import { randomUUID } from 'node:crypto';
import { AnyObject, Feedback, Id, NewFiles, type Part, Refusal, SessionIds } from '@recado/contracts';
import { isBlank } from '@recado/text';
import { z } from 'zod';
import { acceptInput, acceptReply } from '../../inputs/accept.ts';
import { giveFeedback } from '../../inputs/feedback.ts';
import { Message } from '../../inputs/messages.ts';
import { appWebhook } from '../../inputs/order.ts';
import { retryId, retryMessage } from '../../inputs/retries.ts';
import { withOutcome } from '../../inputs/wait.ts';
import { rateQuestion } from '../../knowledge/index.ts';
import { locate, readMessageOrWait } from '../../waits/as-messages.ts';
import { FOR_TOKENS, limitedFor } from '../browser.ts';
import { ACCEPTED, Accepted, type ApiContext, type Router, requireApp, SESSION, Text } from '../context.ts';
import { requireOwnFiles, saysSomething, UserParts } from '../parts.ts';
import { acceptAndRespond, GIVES_MESSAGE, shownTo, WaitQuery } from './outcome.ts';

const NewMessage = z.object({
  id: Id.optional().describe('Send the same id again after a failure, and the message is answered once'),
  text: Text.optional(),
  parts: UserParts.optional(),
  state: AnyObject.optional().describe('Applied before the turn. A `temp:` key lasts until the outcome'),
});

const NewReply = z
  .object({
    id: NewMessage.shape.id,
    text: Text.default(''),
    author: Id.optional(),
    attachments: NewFiles.optional(),
  })
  .refine(({ text, attachments }) => !isBlank(text) || attachments?.length, {
    path: ['text'],
    error: 'must not be blank',
  });

function partsIn({ text, parts }: z.infer<typeof NewMessage>): Part[] {
  if (text !== undefined && parts !== undefined)
    throw new Refusal('invalid-request', 'Send "text" or "parts", not both.');
  const given: Part[] = parts ?? [{ text }];
  if (saysSomething(given)) return given;
  throw new Refusal(
    'invalid-request',
    'The message is blank. Send "text", or "parts" with text or an attachment.',
  );
}

export function messageRoutes(router: Router, api: ApiContext): void {
  router.post(
    `${SESSION}/messages`,
    {
      config: { ...FOR_TOKENS.config, audit: false },
      schema: {
        summary: 'Send a message, creating the session if need be',
        params: SessionIds,
        body: NewMessage,
        ...GIVES_MESSAGE,
      },
    },
    ({ params: ids, query, body, userToken }, reply) => {
      requireApp(api, ids.app);
      const id = body.id ?? randomUUID();
      const parts = partsIn(body);
      const claims = userToken?.claims;
      if (userToken && body.state) throw new Refusal('invalid-request', "A user's token sets no state.");
      if (userToken) requireOwnFiles(parts);
      const input = { kind: 'message', messageId: id, parts, stateDelta: body.state, claims } as const;
      return acceptAndRespond(api, reply, { ids, id, ...query }, async () =>
        acceptInput(await limitedFor(api, reply.request), ids, input, appWebhook(api, ids.app)),
      );
    },
  );

  router.post(
    `${SESSION}/replies`,
    {
      config: { role: 'staff', audit: 'reply.sent' },
      schema: {
        summary: "Log a person's words to the user, and send them to the session's channel",
        params: SessionIds,
        body: NewReply,
        response: { 202: Accepted },
      },
    },
    async ({ params: ids, body: { id = randomUUID(), ...said }, person }, reply) => {
      requireApp(api, ids.app);
      await acceptReply(api, ids, { messageId: id, ...said, author: person?.name ?? said.author });
      return reply.code(202).send(ACCEPTED);
    },
  );

  router.post(
    `${SESSION}/messages/:id/retry`,
    {
      config: { ...FOR_TOKENS.config, audit: 'messages.retried' },
      schema: {
        summary: 'Answer a failed message again, as a new message',
        params: SessionIds.extend({ id: Id }),
        ...GIVES_MESSAGE,
      },
    },
    ({ params: { id, ...ids }, query, userToken }, reply) => {
      requireApp(api, ids.app);
      return acceptAndRespond(api, reply, { ids, id: retryId(id), ...query }, async () =>
        retryMessage(await limitedFor(api, reply.request), ids, id, userToken?.claims),
      );
    },
  );

  router.post(
    `${SESSION}/messages/:id/feedback`,
    {
      config: { ...FOR_TOKENS.config, audit: false },
      schema: {
        summary: 'Rate the reply to a message',
        params: SessionIds.extend({ id: Id }),
        body: Feedback,
      },
    },
    async ({ params: { id, ...ids }, body }, reply) => {
      await giveFeedback(api, ids, id, body, (tx, rated) => rateQuestion(tx, ids, rated, body));
      return reply.code(204).send();
    },
  );

  router.get(
    `${SESSION}/messages/:id`,
    {
      config: { ...FOR_TOKENS.config, audit: false },
      schema: {
        summary: 'Read a message, and its outcome if it has one',
        params: SessionIds.extend({ id: Id }),
        querystring: WaitQuery,
        response: { 200: Message },
      },
    },
    async (request, reply) => {
      const { id: given, ...named } = request.params;
      const { ids, id } = await locate(api.db, named, given);
      const wait = { ids, id, seconds: request.query.wait, signal: api.signalFor(reply) };
      return shownTo(request, await withOutcome(api, wait, () => readMessageOrWait(api.db, ids, id)));
    },
  );
}
