// What the routes share that answer with a message, and may wait for its outcome.
import type { SessionIds } from '@recado/contracts';
import { releaseBody } from '@recado/platform/http/bodies';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Message } from '../../inputs/messages.ts';
import { withOutcome } from '../../inputs/wait.ts';
import { seenMessage } from '../../users/view.ts';
import type { ApiContext } from '../context.ts';

const MAX_WAIT_SECONDS = 300;

export const WaitQuery = z.object({
  wait: z.coerce.number().min(0).max(MAX_WAIT_SECONDS).default(0).describe('Seconds to wait for the outcome'),
});

export const GIVES_MESSAGE = { querystring: WaitQuery, response: { 200: Message, 202: Message } };

interface AwaitedMessage {
  ids: SessionIds;
  id: string;
  wait: number;
}

/** As `respondWithMessage`, where `accept` takes its turn among the other writes. */
export const acceptAndRespond = (
  api: ApiContext,
  reply: FastifyReply,
  awaited: AwaitedMessage,
  accept: () => Promise<Message>,
): Promise<never> =>
  respondWithMessage(api, reply, awaited, () => api.writes.run(reply.raw, awaited.ids, accept));

/** Nothing that waits refers to `accept`, so the request's body is freed once it is stored. */
export function respondWithMessage(
  api: ApiContext,
  reply: FastifyReply,
  { ids, id, wait }: AwaitedMessage,
  accept: () => Promise<Message>,
): Promise<never> {
  const signal = api.signalFor(reply);
  const accepted = accept().finally(() => releaseBody(reply.request));
  return withOutcome(api, { ids, id, seconds: wait, signal }, () => accepted).then(
    (message) => reply.code(message.final ? 200 : 202).send(shownTo(reply.request, message)) as never,
  );
}

export const shownTo = ({ userToken }: FastifyRequest, message: Message): Message =>
  userToken ? seenMessage(message) : message;
