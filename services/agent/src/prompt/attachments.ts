// Which attachments stay in a prompt. Old attachments are dropped before any text is.
import type { Part } from '@recado/contracts';
import { attachedTo, type Prompt } from '@recado/models';
import { withAttached } from './parts.ts';
import { attachmentTokens, base64Size } from './tokens.ts';

type Contents = Prompt['contents'];

/** Limits a prompt's attachments, counted in base64, because every model call sends them again. */
export const MAX_ATTACHED_BYTES = 8 * 2 ** 20;

/**
 * Joins the turns. The current message keeps its attachments, whatever their size. Others stay, newest first,
 * while they fit the limit on bytes and, if they are from an earlier turn, `tokensLeft`.
 */
export function withAttachmentsThatFit(turns: Contents[], tokensLeft: number): Contents {
  const [message, ...later] = turns.at(-1) ?? [];
  const left = { tokens: tokensLeft, bytes: MAX_ATTACHED_BYTES };
  const gone = new Set<Part>();

  function admit(contents: Contents, limits: (keyof typeof left)[]): void {
    for (const attachment of attachmentsIn(contents).reverse()) {
      const after = {
        tokens: left.tokens - attachmentTokens(attachment),
        bytes: left.bytes - base64Size(attachment),
      };
      if (limits.every((limit) => after[limit] >= 0)) Object.assign(left, after);
      else gone.add(attachment);
    }
  }
  admit(message ? [message] : [], []);
  admit(later, ['bytes']);
  admit(turns.slice(0, -1).flat(), ['bytes', 'tokens']);

  function fitted(part: Part): Part {
    if (gone.has(part)) return placeholder(part);
    const { functionResponse } = part;
    return functionResponse?.parts ? withAttached(functionResponse, attachedTo(part).map(fitted)) : part;
  }
  return turns.flat().map(({ role, parts }) => ({ role, parts: parts.map(fitted) }));
}

export function attachmentsIn(contents: Contents): Part[] {
  const attachments: Part[] = [];
  for (const { parts } of contents)
    for (const part of parts)
      attachments.push(...(part.inlineData || part.fileData ? [part] : attachedTo(part)));
  return attachments;
}

const placeholder = ({ inlineData, fileData }: Part): Part => ({
  text: `[An attachment of type ${(inlineData ?? fileData)?.mimeType}, left out for lack of room]`,
});
