// A memory that starts on an empty database asks ingest for every document and every profile's records, however old.
import { keyOf } from '@recado/contracts';
import {
  createTable,
  type Migrations,
  type PeriodicJob,
  RetryLater,
  type ServiceContext,
  type Sql,
  sql,
} from '@recado/platform';

/** By query. While its table has a row, what was changed before that time is still to be asked for. */
const TABLES = { 'knowledge.restore': 'memory_restores', 'profile.restore': 'memory_profile_restores' };
const INGEST_IS_AWAY_MS = 2_000;

export const restoreMigrations: Migrations = {
  '0002-restores': (db) => beginRestore(db, TABLES['knowledge.restore'], 'memory_documents'),
  '0003-profile-restores': (db) => beginRestore(db, TABLES['profile.restore'], 'memory_journal'),
};

async function beginRestore(db: Sql, table: string, restored: string): Promise<void> {
  await createTable(db, table, 'began_at bigint primary key, after_key varchar(64) not null');
  if (!(await db.first(sql`select 1 from ${sql.id(restored)} limit 1`)))
    await db.insert(table, [{ beganAt: Date.now(), afterKey: '' }]);
}

export function restore({ db, bus }: ServiceContext, query: keyof typeof TABLES): PeriodicJob {
  const [table, lane] = [sql.id(TABLES[query]), keyOf(query)];
  return {
    async find(notYetFound) {
      const rows = await db.all(sql`select began_at from ${table} where ${notYetFound(sql.lit(lane))}`);
      return rows.map(() => ({ owner: lane, lane }));
    },

    async run(task) {
      const page = await db.first<{ before: number; after: string }>(
        sql`select began_at as "before", after_key as "after" from ${table}`,
      );
      if (!page) return;
      const { next } = await bus.ask(query, page).catch(() => {
        throw new RetryLater('Ingest does not answer', INGEST_IS_AWAY_MS);
      });
      if (!next) return task.complete((tx) => tx.run(sql`delete from ${table}`));
      await task.advance((tx) => tx.run(sql`update ${table} set after_key = ${next}`));
      throw new RetryLater('There is more to restore', 0);
    },
  };
}
