// The bytes of an attachment are kept once, in `agent_memories`. Its event in `memory_events` says in which row.
import { type Event, encodeJson, type Owner, type Part, partsOf } from '@recado/contracts';
import { type Sql, sql } from '@recado/platform';
import type { Committer } from '../index/keywords.ts';
import { eventsOf, sourceKey } from './events.ts';
import { idsOf, readRow } from './rows.ts';

/** Its own, or one in a tool's result. */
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

/** Release 0.1 kept them in both tables. */
export async function dropCopiedAttachments(
  db: Sql,
  committer: Committer,
  { key, generation }: Owner,
): Promise<void> {
  const rows = await db.all<{ id: number }>(sql`
    select id from agent_memories where owner = ${key} and session_id in (
      select session_id from memory_events
      where owner = ${key} and row_id is null and position('"inlineData"' in content) > 0)
    order by id desc`);
  for (const { id } of rows) {
    const row = await readRow(db, key, id);
    if (!row) continue;
    for (const event of eventsOf(row).filter(hasAttachments)) {
      const source = sourceKey({ ...idsOf(row), generation }, event);
      await committer.commit((tx) =>
        tx.run(sql`
          update memory_events set content = ${contentBeside(event, id).content}, row_id = ${id}
          where source = ${source} and row_id is null`),
      );
    }
  }
}
