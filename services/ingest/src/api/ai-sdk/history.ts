// A session as UI messages, with the ids that its streams gave them.
import { type Approval, type Choices, type JsonObject, type Part, partsOf } from '@recado/contracts';
import { type SeenEvent, seenId } from '../../users/view.ts';
import type { Shown } from './shown-in.ts';

export interface UiMessage {
  id: string;
  role: 'user' | 'assistant';
  parts: JsonObject[];
  metadata?: { messageId: string; status?: string };
}

export const uiReplyId = (messageId: string): string => `reply-${seenId(messageId)}`;

/**
 * A running turn is left out, since resuming its stream sends it from the beginning.
 * The reply to a decision goes on in the message in which the page made it.
 */
export function toUiMessages(events: SeenEvent[], approvals: Approval[], shown: Shown[] = []): UiMessage[] {
  const shownIn = new Map(shown.map(({ messageId, shownIn }) => [messageId, shownIn]));
  const messages = new Map<string, UiMessage>();
  let words: JsonObject[] = [];
  let choices: Choices | undefined;

  for (const event of events) {
    const { messageId = event.id, status, error, retryOf, choices: offered } = event.customMetadata.recado;
    const parts = partsOf(event).map(asUiPart);
    choices = offered ?? choices;
    if (retryOf) messages.delete(uiReplyId(retryOf));
    if (event.content?.role === 'user') messages.set(messageId, { id: messageId, role: 'user', parts });
    else words.push(...parts);
    if (!event.turnComplete) continue;

    const id = shownIn.get(messageId) ?? uiReplyId(messageId);
    const said = [...words, ...(choices?.length && !error ? [{ type: 'data-choices', data: choices }] : [])];
    if (words.length > 0)
      messages.set(id, {
        id,
        role: 'assistant',
        parts: [...(messages.get(id)?.parts ?? []), ...said],
        metadata: { messageId, status },
      });
    [words, choices] = [[], undefined];
  }

  const history = [...messages.values()];
  history.findLast(({ role }) => role === 'assistant')?.parts.push(...approvals.map(asRequest));
  return history;
}

function asUiPart({ text, inlineData, fileData }: Part): JsonObject {
  if (inlineData) {
    const { mimeType, data } = inlineData;
    return { type: 'file', mediaType: mimeType, url: `data:${mimeType};base64,${data}` };
  }
  return fileData
    ? {
        type: 'file',
        mediaType: fileData.mimeType ?? '',
        url: fileData.fileUri,
        filename: fileData.displayName,
      }
    : { type: 'text', text };
}

const asRequest = ({ id, tool, args }: Approval): JsonObject => ({
  type: `tool-${tool}`,
  toolCallId: id,
  state: 'approval-requested',
  input: args,
  providerExecuted: true,
  approval: { id },
});
