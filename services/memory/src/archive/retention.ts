import type { Owner } from '@recado/contracts';
import {
  expiryOf,
  findExpired,
  type PeriodicJob,
  type Retention,
  RetryLater,
  type ServiceContext,
  type Statement,
  sql,
  type Transaction,
} from '@recado/platform';
import { unindexArchived } from './archive.ts';
import { eventsOf } from './events.ts';
import { tellRow } from './reindex.ts';
import { idsOf, type RowIds, readRow } from './rows.ts';

const ROWS_PER_TASK = 100;

/** A user's rows expire in a lane of their own, since no column of a row holds its session's. */
export function expireRows({ db, store, jobs }: ServiceContext, retention: Retention): PeriodicJob {
  const timeAt = db.dialect === 'mysql' ? sql`from_unixtime` : sql`to_timestamp`;
  const hasExpired = (before: number): Statement => sql`
    created_at < ${timeAt}(${before / 1000}) and not exists (
      select 1 from memory_outbox
      where closed_at is null and type = 'passages.indexed' and memory_outbox.owner = agent_memories.owner)`;

  async function remove(tx: Transaction, { key: owner, generation }: Owner, id: number): Promise<void> {
    await tx.run(sql`select id from agent_memories where id = ${id} for update`);
    const row = await readRow(tx, owner, id);
    if (!row) return;
    const ids = idsOf(row);
    // All of the session's, since a reindex may have told this row's passages at any time since.
    await store.outbox.forget(tx, owner, ids.session);
    await unindexArchived(tx, { ...ids, generation }, eventsOf(row));
    await tx.run(sql`delete from agent_memories where id = ${row.id}`);

    // Other software saves the whole session each time, so its newest row may hold these events too.
    const newest = await tx.first<RowIds>(sql`
      select id, app_name, user_id, session_id from agent_memories
      where owner = ${owner} and session_id = ${row.sessionId} and fact_id is null order by id desc limit 1`);
    if (newest) await tellRow(tx, newest, generation);
  }

  return {
    isBulk: true,
    find: (notYetFound) =>
      findExpired(
        db,
        retention,
        (app, before) => sql`
          select distinct owner, owner as lane, user_id as "user" from agent_memories
          where app_name = ${app} and owner is not null and ${hasExpired(before)} and ${notYetFound(sql`agent_memories.owner`)}`,
      ),

    async run(task) {
      const { app, owner } = task.data;
      const rows = await db.all<RowIds>(sql`
        select id, app_name, user_id, session_id from agent_memories
        where owner = ${owner.key} and ${hasExpired(expiryOf(retention, app))} order by id limit ${sql.lit(ROWS_PER_TASK)}`);
      const failures: unknown[] = [];
      for (const row of rows) {
        await jobs.forget(owner.key, { session: idsOf(row).session });
        await task.commit((tx) => remove(tx, owner, row.id)).catch((error: unknown) => failures.push(error));
      }
      if (failures.length > 0) throw failures[0];
      if (rows.length === ROWS_PER_TASK) throw new RetryLater('More rows have expired', 0);
    },
  };
}

export function expireImports({ db, jobs }: ServiceContext, retention: Retention): PeriodicJob {
  return {
    isBulk: true,
    find: (notYetFound) =>
      findExpired(
        db,
        retention,
        (app, before) => sql`
          select owner, session as lane, session_id as session from memory_imports
          where app = ${app} and imported_at < ${before} and ${notYetFound(sql`memory_imports.session`)}`,
      ),

    async run(task) {
      const { app, owner, lane, session } = task.data;
      await jobs.forget(owner.key, { session });
      await task.complete((tx) =>
        tx.run(
          sql`delete from memory_imports where session = ${lane} and imported_at < ${expiryOf(retention, app)}`,
        ),
      );
    },
  };
}
