import { userKey } from '@recado/contracts';
import {
  type Chore,
  type Retention,
  retentionChore,
  type ServiceContext,
  sql,
  type Transaction,
} from '@recado/platform';
import { unindexArchived } from './archive.ts';
import { eventsOf } from './events.ts';
import { tellRow } from './reindex.ts';
import { claimRows, idsOf, type RowIds, readRow } from './rows.ts';

export function expireRows(context: ServiceContext, retention: Retention): Chore {
  const { db, mailbox } = context;
  const timeAt = db.dialect === 'mysql' ? sql`from_unixtime` : sql`to_timestamp`;

  async function remove(tx: Transaction, expired: RowIds, generation: number): Promise<void> {
    const [ids, owner] = [idsOf(expired), userKey(idsOf(expired))];
    await tx.run(sql`select id from agent_memories where id = ${expired.id} for update`);
    const row = await readRow(tx, owner, expired.id);
    if (!row) return;
    // All of the session's, since a reindex may have told this row's passages at any time since.
    await mailbox.outbox.forget(tx, owner, ids.session);
    await unindexArchived(tx, { ...ids, generation }, eventsOf(row));
    await tx.run(sql`delete from agent_memories where id = ${row.id}`);

    // Other software saves the whole session each time, so its newest row may hold these events too.
    const newest = await tx.first<RowIds>(sql`
      select id, app_name, user_id, session_id from agent_memories
      where owner = ${owner} and session_id = ${row.sessionId} and fact_id is null order by id desc limit 1`);
    if (newest) await tellRow(tx, newest, generation);
  }

  return retentionChore<RowIds>(
    context,
    retention,
    (app, before) => sql`
      select id, app_name, user_id, session_id from agent_memories
      where app_name = ${app} and created_at < ${timeAt}(${before / 1000}) and not exists (
        select 1 from memory_outbox
        where closed_at is null and type = 'passages.indexed' and memory_outbox.owner = agent_memories.owner)
      limit 100`,
    async (row) => {
      await claimRows(db);
      await mailbox.writeAsPresent(userKey(idsOf(row)), (tx, generation) => remove(tx, row, generation));
    },
  );
}

export function expireImports(context: ServiceContext, retention: Retention): Chore {
  return retentionChore<{ session: string; factId: string }>(
    context,
    retention,
    (app, before) =>
      sql`select session, fact_id from memory_imports where app = ${app} and imported_at < ${before} limit 100`,
    ({ session, factId }) =>
      context.db.run(sql`delete from memory_imports where session = ${session} and fact_id = ${factId}`),
  );
}
