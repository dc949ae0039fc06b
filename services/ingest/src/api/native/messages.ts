import { randomUUID } from 'node:crypto';
import { Id, type Part, Refusal, SessionIds } from '@recado/contracts';
import { z } from 'zod';
import { acceptInput } from '../../inputs/accept.ts';
import { Message, readMessage } from '../../inputs/messages.ts';
import { retryIdOf, retryMessage } from '../../inputs/retries.ts';
import { withOutcome } from '../../inputs/wait.ts';
import { type Door, type Router, requireApp, SESSION, Text } from '../door.ts';
import { saysSomething, UserParts } from '../parts.ts';

const MAX_WAIT_SECONDS = 300;

const Wait = z.object({
  wait: z.coerce.number().min(0).max(MAX_WAIT_SECONDS).default(0).describe('Seconds to wait for the outcome'),
});

const NewMessage = z.object({
  id: Id.optional().describe('Send the same id again after a failure, and the message is answered once'),
  text: Text.optional(),
  parts: UserParts.optional(),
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

export function messageRoutes(router: Router, door: Door): void {
  router.post(
    `${SESSION}/messages`,
    {
      schema: {
        summary: 'Send a message, creating the session if need be',
        params: SessionIds,
        querystring: Wait,
        body: NewMessage,
        response: { 200: Message, 202: Message },
      },
    },
    async ({ params: ids, query, body }, reply) => {
      requireApp(door, ids.app);
      const [id, parts] = [body.id ?? randomUUID(), partsIn(body)];
      const webhook = door.channels.get(ids.app)?.has('webhook')
        ? { channel: 'webhook', address: {} }
        : undefined;
      const wait = { ids, id, seconds: query.wait, signal: door.signalFor(reply) };
      const message = await withOutcome(door, wait, () =>
        acceptInput(door, ids, { kind: 'message', messageId: id, parts }, webhook),
      );
      return reply.code(message.final ? 200 : 202).send(message);
    },
  );

  router.post(
    `${SESSION}/messages/:id/retry`,
    {
      schema: {
        summary: 'Answer a failed message again, as a new message',
        params: SessionIds.extend({ id: Id }),
        querystring: Wait,
        response: { 200: Message, 202: Message },
      },
    },
    async ({ params: { id, ...ids }, query }, reply) => {
      requireApp(door, ids.app);
      const wait = { ids, id: retryIdOf(id), seconds: query.wait, signal: door.signalFor(reply) };
      const message = await withOutcome(door, wait, () => retryMessage(door, ids, id));
      return reply.code(message.final ? 200 : 202).send(message);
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
      return withOutcome(door, wait, () => readMessage(door.db, ids, id));
    },
  );
}
