import { randomUUID } from 'node:crypto';
import { AnyObject, Feedback, Id, type Part, Refusal, SessionIds } from '@recado/contracts';
import { z } from 'zod';
import { acceptInput, acceptReply } from '../../inputs/accept.ts';
import { giveFeedback } from '../../inputs/feedback.ts';
import { Message } from '../../inputs/messages.ts';
import { webhookOf } from '../../inputs/order.ts';
import { retryIdOf, retryMessage } from '../../inputs/retries.ts';
import { withOutcome } from '../../inputs/wait.ts';
import { readMessageOrWait } from '../../waits/triggers.ts';
import { ACCEPTED, Accepted, type Door, type Router, requireApp, SESSION, Text, Words } from '../door.ts';
import { saysSomething, UserParts } from '../parts.ts';
import { GIVES_MESSAGE, sendMessage, Wait } from './outcome.ts';

const NewMessage = z.object({
  id: Id.optional().describe('Send the same id again after a failure, and the message is answered once'),
  text: Text.optional(),
  parts: UserParts.optional(),
  state: AnyObject.optional().describe('Applied before the turn. A `temp:` key lasts until the outcome'),
});

const NewReply = z.object({ id: NewMessage.shape.id, text: Words, author: Id.optional() });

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

export function messageRoutes(router: Router, door: Door): void {
  router.post(
    `${SESSION}/messages`,
    {
      schema: {
        summary: 'Send a message, creating the session if need be',
        params: SessionIds,
        body: NewMessage,
        ...GIVES_MESSAGE,
      },
    },
    ({ params: ids, query, body }, reply) => {
      requireApp(door, ids.app);
      const id = body.id ?? randomUUID();
      const input = { kind: 'message', messageId: id, parts: partsIn(body), stateDelta: body.state } as const;
      return sendMessage(door, reply, { ids, id, ...query }, () =>
        acceptInput(door, ids, input, webhookOf(door, ids.app)),
      );
    },
  );

  router.post(
    `${SESSION}/replies`,
    {
      schema: {
        summary: "Log a person's words to the user, and send them to the session's channel",
        params: SessionIds,
        body: NewReply,
        response: { 202: Accepted },
      },
    },
    async ({ params: ids, body: { id = randomUUID(), ...said } }, reply) => {
      requireApp(door, ids.app);
      await acceptReply(door, ids, { messageId: id, ...said });
      return reply.code(202).send(ACCEPTED);
    },
  );

  router.post(
    `${SESSION}/messages/:id/retry`,
    {
      schema: {
        summary: 'Answer a failed message again, as a new message',
        params: SessionIds.extend({ id: Id }),
        ...GIVES_MESSAGE,
      },
    },
    ({ params: { id, ...ids }, query }, reply) => {
      requireApp(door, ids.app);
      return sendMessage(door, reply, { ids, id: retryIdOf(id), ...query }, () =>
        retryMessage(door, ids, id),
      );
    },
  );

  router.post(
    `${SESSION}/messages/:id/feedback`,
    {
      schema: {
        summary: 'Rate the reply to a message',
        params: SessionIds.extend({ id: Id }),
        body: Feedback,
      },
    },
    async ({ params: { id, ...ids }, body }, reply) => {
      await giveFeedback(door.db, ids, id, body);
      return reply.code(204).send();
    },
  );

  router.get(
    `${SESSION}/messages/:id`,
    {
      schema: {
        summary: 'Read a message, and its outcome if it has one',
        params: SessionIds.extend({ id: Id }),
        querystring: Wait,
        response: { 200: Message },
      },
    },
    ({ params: { id, ...ids }, query }, reply) => {
      const wait = { ids, id, seconds: query.wait, signal: door.signalFor(reply) };
      return withOutcome(door, wait, () => readMessageOrWait(door.db, ids, id));
    },
  );
}
