// Forgetting a session removes all that it held at that time, however late or often its facts reach memory.
import {
  type Event,
  encodeJson,
  type Forgetting,
  type Owner,
  sessionKey,
  withoutForgotten,
} from '@recado/contracts';
import { firstIdAt, type Sql, sql, type Task, type Transaction, timeOf } from '@recado/platform';
import { millisecondsOf, unindexArchived } from '../archive/archive.ts';
import { parseEvents } from '../archive/events.ts';
import { claimRows, idsOf, lockRow, type RowIds } from '../archive/rows.ts';
import { passagesOfEvents } from '../index/passages.ts';

/** An event's own time may be wrong, so it is also forgotten if it had been published to memory by then. */
export const isForgotten = (event: Event, publishedAt: number, forgottenAt: number): boolean =>
  Math.min(millisecondsOf(event), publishedAt) <= forgottenAt;

/** A fact's events, with undefined for each that is forgotten. Returns undefined if the whole fact is forgotten. */
export function unforgotten(
  { id, data }: Task<'session.finished' | 'session.imported'>,
  forgettings: Forgetting[],
): (Event | undefined)[] | undefined {
  const own = forgettings.filter(({ forgotten }) => forgotten === sessionKey(data));
  const forgottenAt = Math.max(...own.map(({ at }) => at));
  const publishedAt = timeOf(id);
  if (publishedAt <= forgottenAt) return undefined;
  return data.events.map((event) =>
    isForgotten(event, publishedAt, forgottenAt) ? undefined : withoutForgotten(event, data, forgettings),
  );
}

/** Runs in the session's lane, so nothing is archived of it meanwhile. */
export async function forgetArchived(task: Task<'profile.recorded'>, db: Sql): Promise<void> {
  const { owner, subject, at } = task.data;
  await claimRows(db);
  const rows = await db.all<RowIds>(
    sql`select id, app_name, user_id, session_id from agent_memories where owner = ${owner.key}`,
  );
  for (const row of rows.filter((row) => sessionKey(idsOf(row)) === subject))
    await task.checkpoint((tx) => forgetRow(tx, owner, row.id, at));
  await task.commit((tx) =>
    tx.run(sql`delete from memory_imports where session = ${subject} and fact_id < ${firstIdAt(at + 1)}`),
  );
}

async function forgetRow(tx: Transaction, { key, generation }: Owner, id: number, at: number): Promise<void> {
  const row = await lockRow(tx, key, id);
  if (!row) return;
  const ids = idsOf(row);
  const events = parseEvents(row);
  // Other software's row goes whole, since it is not Recado's to rewrite.
  const kept = events.filter((event) => row.factId && !isForgotten(event, timeOf(row.factId), at));
  if (kept.length > 0 && kept.length === events.length) return;

  await unindexArchived(
    tx,
    { ...ids, generation },
    events.filter((event) => !kept.includes(event)),
  );
  if (kept.length === 0) {
    await tx.run(sql`delete from agent_memories where id = ${id}`);
    return;
  }

  const text = [...passagesOfEvents(kept).values()].flat().join('\n\n');
  await tx.run(sql`
    update agent_memories set content = ${encodeJson(kept)}, text_content = ${text}, event_count = ${kept.length}
    where id = ${id}`);
}
