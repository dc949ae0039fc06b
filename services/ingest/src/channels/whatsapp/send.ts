// Sends a reply's messages, and acts on the refusals that mean more than a failure.
import type { JsonObject, OwnWords, Template } from '@recado/contracts';
import type { ServiceContext } from '@recado/platform';
import { phoneForms } from '@recado/text/phones';
import { z } from 'zod';
import { OPTED_OUT } from '../../outreach/recipients.ts';
import type { ChannelRequest, Reply } from '../../replies/sender.ts';
import { requestsWithApprovals } from '../buttons.ts';
import { type Send, saveMessageId, saveSend, sendTag } from '../sends.ts';
import { endBounce, holdUntilUserWrites, isAnnouncement } from './bounces.ts';
import { readLatest, recordReportedNumber } from './contacts.ts';
import { type Graph, NOT_ON_LIST, Refused, STOPPED_MARKETING, WINDOW_CLOSED } from './graph.ts';
import {
  fileMessage,
  isToGroup,
  type Outgoing,
  questionMessages,
  replyMessages,
  templateMessage,
} from './messages.ts';

const ChatAddress = z.object({
  to: z.string().optional(),
  recipient: z.string().optional(),
  recipient_type: z.enum(['individual', 'group']).default('individual'),
});

export interface BusinessNumber {
  app: string;
  graph: Graph;
  words: OwnWords;
  /** Asks a user to write, so that words can be sent to them. */
  template?: Template;
}

const hasCode = (error: unknown, code: number): boolean =>
  error instanceof Refused && error.fault.code === code;

export function requestsFor(
  { graph, words, template }: BusinessNumber,
  context: ServiceContext,
  reply: Reply,
): ChannelRequest[] {
  const recipient = ChatAddress.parse(reply.address);
  const dialled = recipient.to?.startsWith('+') ? recipient.to.slice(1) : undefined;

  /** Meta's test number writes only to a list of numbers, which may have this one in its other form. */
  const post = (message: JsonObject, signal: AbortSignal): ReturnType<Graph['send']> =>
    graph.send({ ...recipient, ...message }, signal).catch((error: unknown) => {
      const other =
        hasCode(error, NOT_ON_LIST) && phoneForms(dialled ?? '').find((form) => form && form !== dialled);
      return other
        ? graph.send({ ...recipient, ...message, to: `+${other}` }, signal)
        : Promise.reject(error);
    });

  /** A bounce is recorded where it is handled, and the `sent` that follows does not replace it. */
  async function send({ content }: Outgoing, signal: AbortSignal, requestIndex: number): Promise<undefined> {
    const send: Send = { reply, requestIndex, sentAt: Date.now() };
    const needsWindow = content.type !== 'template';
    await saveSend(context, send);
    // WhatsApp would take the words and report later that it lost them, but here that is certain.
    if (needsWindow && reply.isUnprompted && !(await readLatest(context.db, reply)).heardAt) {
      if (!template) throw new Refused({ code: WINDOW_CLOSED });
      // Their first message may be committing now, with a time before this send's.
      return void (await holdUntilUserWrites(context, send, 0));
    }
    try {
      const { id, phone } = await post({ ...content, biz_opaque_callback_data: sendTag(send) }, signal);
      if (id) await saveMessageId(context, send, id);
      // A failure here must not have the message sent again.
      if (dialled && phone && phone !== dialled)
        await recordReportedNumber(context, reply, dialled, phone).catch(() => {});
    } catch (error) {
      if (hasCode(error, WINDOW_CLOSED) && needsWindow && template) await holdUntilUserWrites(context, send);
      else if (hasCode(error, STOPPED_MARKETING)) await endBounce(context, send, OPTED_OUT);
      else throw error;
    }
  }

  if (isAnnouncement(reply))
    return template ? [({ signal }) => send(templateMessage(template), signal, 0)] : [];
  return requestsWithApprovals(context.db, words, reply, {
    words: replyMessages(reply, words),
    ask: isToGroup(reply) ? undefined : (question) => questionMessages(question, words),
    send,
    sendFile: async (file, signal, index) =>
      send(fileMessage(file, await graph.upload(file, signal)), signal, index),
  });
}
