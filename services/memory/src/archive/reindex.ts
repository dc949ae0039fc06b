// Reindexing runs as facts from memory to itself, so it survives a restart, shows in the backlog, and stops at an erasure.
import { sessionKey, userKey } from '@recado/contracts';
import { type ServiceContext, type Sql, sql, type Task, type Transaction } from '@recado/platform';
import { indexArchived } from './archive.ts';
import { parseEvents } from './events.ts';
import { claimRows, idsOf, type RowIds, readRow } from './rows.ts';

const ROWS_PER_PAGE = 200;

export async function findRows(
  task: Task<'reindex.requested' | 'reindex.continued'>,
  { db, store }: ServiceContext,
): Promise<void> {
  const rows = await db.all<RowIds>(sql`
    select id, app_name, user_id, session_id from agent_memories
    where id >= ${task.data.from} order by id limit ${sql.lit(ROWS_PER_PAGE)}`);
  await claimRows(db);
  for (const row of rows)
    await store.writeAsCurrent(userKey(idsOf(row)), (tx, generation) => publishRowFound(tx, row, generation));

  const last = rows[ROWS_PER_PAGE - 1];
  if (last) await task.complete((tx) => tx.publish('reindex.continued', { from: last.id + 1 }));
}

/** The fact holds no id or text of the user's, and waits in the lane where the session is archived. */
export function publishRowFound(tx: Transaction, row: RowIds, generation: number): Promise<void> {
  const ids = idsOf(row);
  return tx.publish('row.found', {
    owner: { key: userKey(ids), generation },
    lane: sessionKey(ids),
    row: row.id,
  });
}

export async function reindexRow(task: Task<'row.found'>, db: Sql): Promise<void> {
  const { key, generation } = task.data.owner;
  const row = await readRow(db, key, task.data.row);
  if (!row) return;

  // Retention works in another lane, and may delete the row meanwhile.
  const commit: Task<never>['commit'] = (write) =>
    task.commit(async (tx) => {
      await tx.one(sql`select id from agent_memories where id = ${row.id} for share`);
      return write(tx);
    });
  await indexArchived(db, { commit }, { ...idsOf(row), generation }, parseEvents(row), row.id);
}
