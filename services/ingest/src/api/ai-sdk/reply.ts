// A turn as chunks of a UI message. They hold only what the user may see, so a proxy can pass them on.
import { partsOf, textOf } from '@recado/contracts';
import type { Reserve } from '@recado/platform/http/responses';
import { seenEvent, seenId } from '../../users/view.ts';
import { ownApprovals } from '../../waits/calls.ts';
import { awaitOutcome, followRun } from '../follow/run.ts';
import { draftId } from '../follow/run-view.ts';
import type { UiMessage } from './history.ts';
import type { Chat } from './inputs.ts';
import { type Chunk, TextParts } from './text.ts';

/** Yields `undefined` when nothing has happened for a while, so that the caller can send a heartbeat. */
export type Chunks = AsyncGenerator<Chunk | undefined>;

/** Reading starts after event number `after`, which must come before the message's own. */
export async function* replyTo(
  { api, ids }: Chat,
  messageId: string,
  after: number,
  signal: AbortSignal,
  reserve: Reserve,
): Chunks {
  const parts = new TextParts();
  let hasSpoken = false;
  yield { type: 'start-step' };
  for await (const event of followRun(api, { ids, messageId, after, streaming: true, reserve }, signal)) {
    const seen = event && seenEvent(event);
    const words = seen?.content?.role === 'model' ? textOf(partsOf(seen)) : '';
    if (!event) yield undefined;
    else if (event.partial) yield* parts.append(draftId(event), words);
    else if (words) {
      hasSpoken = true;
      yield* parts.settle(words);
    }
  }

  const { id, status, reply, waitingFor = [] } = await awaitOutcome(api, ids, messageId, signal);
  yield* reply?.text && !hasSpoken ? parts.settle(reply.text) : parts.withdraw();
  for (const { mimeType: mediaType, url } of reply?.attachments ?? []) yield { type: 'file', mediaType, url };
  if (reply?.choices) yield { type: 'data-choices', data: reply.choices };
  // Approvals come last, since `useChat` looks for them in a message's last step.
  const approvals = waitingFor.length > 0 ? await ownApprovals(api.db, ids) : [];
  for (const { id: approvalId, tool, args } of approvals)
    if (waitingFor.some((wait) => wait.id === approvalId)) yield* askApproval(approvalId, tool, args);
  yield { type: 'message-metadata', messageMetadata: { messageId: seenId(id), status } };
  yield { type: 'finish-step' };
}

/** The chunks that build a message of the history again. */
export function* replay({ parts, metadata }: UiMessage): Generator<Chunk> {
  yield { type: 'start-step' };
  for (const part of parts) {
    const type = part.type as string;
    if (type === 'text') yield* new TextParts().settle(part.text as string);
    else if (type === 'file') yield { type, mediaType: part.mediaType, url: part.url };
    else if (type.startsWith('tool-'))
      yield* askApproval(part.toolCallId as string, type.slice('tool-'.length), part.input);
    else yield { ...part, type };
  }
  yield { type: 'message-metadata', messageMetadata: metadata };
  yield { type: 'finish-step' };
}

const askApproval = (id: string, toolName: string, input: unknown): Chunk[] => [
  { type: 'tool-input-available', toolCallId: id, toolName, input, providerExecuted: true },
  { type: 'tool-approval-request', toolCallId: id, approvalId: id },
];
