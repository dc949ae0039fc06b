// The bytes of an attachment are kept once, in `agent_memories`. Its event in `memory_events` says in which row.
import { type Event, encodeJson, type Part, partsOf } from '@recado/contracts';

/** Whether the part is an attachment, or a tool's result that has one. */
const hasAttachment = (part: Part): boolean =>
  Boolean(part.inlineData) ||
  [part.functionResponse?.parts ?? []].flat().some((inner) => (inner as Part | null)?.inlineData);

export const hasAttachments = (event: Event): boolean => partsOf(event).some(hasAttachment);

/** What `memory_events` holds of an event that is archived in this row. */
export function contentBeside(event: Event, rowId: number | null): { content: string; rowId: number | null } {
  if (rowId === null || !hasAttachments(event))
    return { content: encodeJson(event.content ?? {}), rowId: null };
  const parts = partsOf(event).flatMap((part) => {
    if (part.inlineData) return [];
    return hasAttachment(part)
      ? { ...part, functionResponse: { ...part.functionResponse, parts: undefined } }
      : part;
  });
  return { content: encodeJson({ ...event.content, parts }), rowId };
}
