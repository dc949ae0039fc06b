import { randomUUID } from 'node:crypto';
import { Id, Part, Refusal, SessionIds } from '@recado/contracts';
import { isBlank } from '@recado/text';
import { z } from 'zod';
import { webhookOf } from '../channels/replies.ts';
import { acceptMessage, Message, readMessage } from '../messages.ts';
import { withOutcome } from '../wait.ts';
import { type Door, type Router, requireApp, SESSION, Text } from './route.ts';

const MAX_WAIT_SECONDS = 300;
const MAX_PARTS = 100;

const Wait = z.object({
  wait: z.coerce.number().min(0).max(MAX_WAIT_SECONDS).default(0).describe('Seconds to wait for the outcome'),
});

const onlyFromModels = z.null('is written by the model or a tool, not sent by a user').optional();
const isBase64 = (data: string): boolean => !/[^\w+/=-]/.test(data);

const UserPart = Part.extend({
  text: Text.nullish(),
  inlineData: z
    .looseObject({ mimeType: z.string().min(1), data: z.string().min(1).refine(isBase64, 'must be base64') })
    .nullish(),
  fileData: z.looseObject({ mimeType: z.string().nullish(), fileUri: z.string().min(1) }).nullish(),
  functionCall: onlyFromModels,
  functionResponse: onlyFromModels,
  thought: z.literal(false, 'is written by the model, not sent by a user').nullish(),
});

export const UserParts = z.array(UserPart).max(MAX_PARTS);

export const saysSomething = (parts: Part[]): boolean =>
  parts.some((part) => !isBlank(part.text ?? '') || part.inlineData || part.fileData);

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
      const destination = webhookOf(door.channels, ids.app);
      const wait = { ids, id, seconds: query.wait, signal: door.signalFor(reply) };
      const message = await withOutcome(door, wait, () =>
        acceptMessage(door, ids, id, parts, { destination }),
      );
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
