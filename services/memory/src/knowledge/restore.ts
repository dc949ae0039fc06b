// A memory that starts on an empty database asks ingest for every document, however old.
import { keyOf } from '@recado/contracts';
import { type Chore, createTable, type Migrations, Rest, type ServiceContext, sql } from '@recado/platform';

const LANE = keyOf('restore');
const INGEST_IS_AWAY_MS = 2_000;

export const restoreMigrations: Migrations = {
  async '0002-restores'(db) {
    // While it has a row, documents that were changed before that time are still to be asked for.
    await createTable(db, 'memory_restores', 'began_at bigint primary key, after_key varchar(64) not null');
    if (!(await db.first(sql`select source from memory_documents limit 1`)))
      await db.insert('memory_restores', [{ beganAt: Date.now(), afterKey: '' }]);
  },
};

export function restoreKnowledge({ db, bus }: ServiceContext): Chore {
  return {
    async find(notYetFound) {
      const rows = await db.all(
        sql`select began_at from memory_restores where ${notYetFound(sql.lit(LANE))}`,
      );
      return rows.map(() => ({ owner: LANE, lane: LANE }));
    },

    async run(task) {
      const page = await db.first<{ before: number; after: string }>(
        sql`select began_at as "before", after_key as "after" from memory_restores`,
      );
      if (!page) return;
      const { next } = await bus.ask('knowledge.restore', page).catch(() => {
        throw new Rest('Ingest does not answer', INGEST_IS_AWAY_MS);
      });
      if (!next) return task.complete((tx) => tx.run(sql`delete from memory_restores`));
      await task.advance((tx) => tx.run(sql`update memory_restores set after_key = ${next}`));
      throw new Rest('There are more documents', 0);
    },
  };
}
