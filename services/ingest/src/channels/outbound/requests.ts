// A reply as the requests that send it: its words, its files, and then its approvals.
import { PermanentFailure, type ServiceContext } from '@recado/platform';
import { ChannelError, type SendContext } from '@recado/sdk';
import { isChannelError } from '@recado/sdk/channels/error';
import { z } from 'zod';
import { isGroup } from '../../identities/ids.ts';
import { OPTED_OUT } from '../../outreach/recipients.ts';
import { type Piece, SENT } from '../../replies/pieces.ts';
import { type ChannelRequest, fileRequest, filesOf, type Reply } from '../../replies/sender.ts';
import { TIME_LIMITS_MS, toFailure, within } from '../calls.ts';
import type { AppChannel } from '../channel.ts';
import { readLatest, recordCorrectedNumber } from '../contacts.ts';
import { endBounce, holdUntilUserWrites } from './bounces.ts';
import { isAnnouncement, type Send, saveMessageId, saveSend, sendTag } from './sends.ts';
import { messagesOf, questionFor, replyAddress, wordsOf } from './words.ts';

const Receipt = z
  .object({
    id: z.union([z.string(), z.int()]).transform(String).optional().catch(undefined),
    corrected: z.object({ from: z.string(), to: z.string() }).optional(),
  })
  .catch({});

interface ReplyRequests {
  toUser: ChannelRequest[];
  /** The channel's `afterReply`, if it is to run. */
  last: ChannelRequest[];
}

/** Progress is saved by position, so every approval keeps its place in the list, even if nothing is sent for it. */
export function replyRequests(context: ServiceContext, channel: AppChannel, reply: Reply): ReplyRequests {
  const { title, definition } = channel;
  const { send, sendFile, afterReply } = definition;
  const words = wordsOf(channel, reply);
  const messages = messagesOf(channel, reply, words);
  const files = filesOf(reply);
  const approvals = definition.buttons
    ? (reply.outcome?.waitingFor ?? []).filter(({ kind }) => kind === 'approval')
    : [];
  // The template that asks the user to write is no piece of the reply that waits for them.
  const sent = isAnnouncement(reply) ? undefined : SENT;
  const sendOne = (call: Call): Promise<Piece | undefined> =>
    transmit(context, channel, reply, call).then(() => sent);

  const toUser = [
    ...messages.map(
      (message, index): ChannelRequest =>
        ({ signal }) =>
          sendOne({ index, signal, isTemplate: Boolean(words.template), run: (to) => send(message, to) }),
    ),
    ...files.map((attachment, at) =>
      fileRequest(context.db, reply, attachment, async (file, signal) => {
        if (!sendFile) throw new PermanentFailure(`${title} takes no files`);
        return sendOne({
          index: messages.length + at,
          signal,
          isFile: true,
          run: (to) => sendFile(file, to),
        });
      }),
    ),
    ...approvals.map(
      ({ id }, at): ChannelRequest =>
        async ({ signal }) => {
          // Any member of a group could tap.
          const question = isGroup(reply) ? undefined : await questionFor(context.db, channel, reply, id);
          const index = messages.length + files.length + at;
          let piece: Piece | undefined;
          for (const [part, message] of (question ? messagesOf(channel, reply, question) : []).entries())
            piece = await sendOne({ index, part, signal, run: (to) => send(message, to) });
          return piece;
        },
    ),
  ];

  const after: ChannelRequest = () =>
    within(title, TIME_LIMITS_MS.optional, undefined, () => afterReply?.(replyAddress(reply))).then(
      () => undefined,
      () => undefined,
    );
  const last =
    afterReply && toUser.length > 0 && !reply.isUnprompted && !isAnnouncement(reply) ? [after] : [];
  return { toUser, last };
}

interface Call {
  /** Its request's place among the reply's, and its own among that request's messages. */
  index: number;
  part?: number;
  signal: AbortSignal;
  isFile?: boolean;
  isTemplate?: boolean;
  run(context: SendContext<Reply['address']>): unknown;
}

/** A bounce is recorded where it is handled, and the `sent` that follows does not replace it. */
async function transmit(
  context: ServiceContext,
  channel: AppChannel,
  reply: Reply,
  call: Call,
): Promise<void> {
  const { name, title, definition } = channel;
  const send: Send = { reply, requestIndex: call.index, sentAt: Date.now() };
  const window = call.isTemplate ? undefined : definition.replyWindow;
  let isSaved = false;
  async function saved(): Promise<Send> {
    if (!isSaved) await saveSend(context, send);
    isSaved = true;
    return send;
  }

  // The service might take the words and report later that it lost them, but here that is certain.
  if (window && reply.isUnprompted && !(await readLatest(context.db, name, reply)).heardAt) {
    if (!window.template)
      throw new PermanentFailure(
        `The user has never written, so ${title}'s ${window.hours}-hour window is closed, and no template is configured`,
      );
    // Their first message may be committing now, with a time before this send's.
    return holdUntilUserWrites(context, channel, await saved(), 0);
  }

  const to = replyAddress(reply);
  const key = [reply.id, call.index, call.part ?? 0].join('-');
  const tag = (): Promise<string> => saved().then(sendTag);
  try {
    const limitMs = call.isFile ? TIME_LIMITS_MS.file : TIME_LIMITS_MS.message;
    const answer = await within(title, limitMs, call.signal, (signal) => call.run({ to, key, signal, tag }));
    // A channel that returns what `fetch` gave it has not looked at the status.
    if (answer instanceof Response && !answer.ok) throw ChannelError.from(answer, title);
    await recordReceipt(context, send, Receipt.parse(answer), isSaved);
  } catch (error) {
    const code = isChannelError(error) && error.code;
    if (code === 'window-closed' && window?.template)
      await holdUntilUserWrites(context, channel, await saved());
    else if (code === 'opted-out') await endBounce(context, await saved(), OPTED_OUT);
    else throw toFailure(error);
  }
}

/** Never throws, since the retry would send the message again. */
async function recordReceipt(
  context: ServiceContext,
  send: Send,
  { id, corrected }: z.infer<typeof Receipt>,
  isSaved: boolean,
): Promise<void> {
  try {
    if (id) await (isSaved ? saveMessageId : saveSend)(context, send, id);
    if (corrected) await recordCorrectedNumber(context, send.reply, corrected);
  } catch (err) {
    context.log.warn({ err }, 'a message was sent, but what the channel said of it was not stored');
  }
}
