// Which attachments a prompt still holds. The old ones leave it before any words do.
import type { Part } from '@recado/contracts';
import { attachedTo, type Prompt } from '@recado/models';
import { withAttached } from './parts.ts';
import { attachmentTokens, sizeOf } from './tokens.ts';

type Contents = Prompt['contents'];

/** In base64. Every call sends them again. */
export const MAX_ATTACHED_BYTES = 8 * 2 ** 20;

/**
 * Joins the turns. The current message keeps its attachments, whatever their size. Others stay, newest first,
 * while they fit the limit on bytes and, if they are of an earlier turn, the `room` in tokens.
 */
export function withAttachmentsThatFit(turns: Contents[], room: number): Contents {
  const [message, ...steps] = turns.at(-1) ?? [];
  const left = { tokens: room, bytes: MAX_ATTACHED_BYTES };
  const gone = new Set<Part>();

  function admit(contents: Contents, limits: (keyof typeof left)[]): void {
    for (const attachment of attachmentsIn(contents).reverse()) {
      const after = {
        tokens: left.tokens - attachmentTokens(attachment),
        bytes: left.bytes - sizeOf(attachment),
      };
      if (limits.every((limit) => after[limit] >= 0)) Object.assign(left, after);
      else gone.add(attachment);
    }
  }
  admit(message ? [message] : [], []);
  admit(steps, ['bytes']);
  admit(turns.slice(0, -1).flat(), ['bytes', 'tokens']);

  function shown(part: Part): Part {
    if (gone.has(part)) return mentionOf(part);
    const { functionResponse } = part;
    return functionResponse?.parts ? withAttached(functionResponse, attachedTo(part).map(shown)) : part;
  }
  return turns.flat().map(({ role, parts }) => ({ role, parts: parts.map(shown) }));
}

export const attachmentsIn = (contents: Contents): Part[] =>
  contents.flatMap(({ parts }) =>
    parts.flatMap((part) => (part.inlineData || part.fileData ? [part] : attachedTo(part))),
  );

const mentionOf = ({ inlineData, fileData }: Part): Part => ({
  text: `[An attachment of type ${(inlineData ?? fileData)?.mimeType}, left out for lack of room]`,
});
