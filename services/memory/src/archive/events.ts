import {
  canonicalJson,
  decodeJson,
  type Event,
  keyOf,
  readSessions,
  type SessionIds,
  sessionKey,
  timedEvents,
} from '@recado/contracts';
import { isBlank } from '@recado/text';
import type { Row } from './rows.ts';

// ADK JS reuses an id to replace an event, and imports bring ids of any quality. So content counts too.
export const sourceKey = (ref: SessionIds, { id, content }: Event): string =>
  keyOf(sessionKey(ref), id, canonicalJson(content));

/** A row's events. A row of other software is read like an import, or else as one text by the author `system`. */
export function parseEvents(row: Row): Event[] {
  if (row.factId) return decodeJson(row.content ?? '[]') as Event[];
  const content = row.content ?? '';
  try {
    return readSessions(decodeJson(content)).flatMap((session) => timedEvents(session, row.createdAt));
  } catch {
    const text = plainText(content.trim() === '[]' ? '' : content, row.textContent ?? '');
    if (isBlank(text)) return [];
    const parts = [{ text }];
    return [
      {
        id: keyOf('row', row.id),
        author: 'system',
        timestamp: row.createdAt,
        content: { role: 'user', parts },
      },
    ];
  }
}

/** Unreadable JSON was usually truncated by a narrow column, so the row's extracted text is preferred to it. */
function plainText(content: string, extracted: string): string {
  if (isBlank(extracted) || content === extracted) return content;
  if (isBlank(content) || /^\s*[[{]/.test(content)) return extracted;
  return content.includes(extracted) ? content : `${content}\n\n${extracted}`;
}
