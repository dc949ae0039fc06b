import type { ServiceName } from '@recado/contracts';
import { list, type Sql, sql } from '../database/sql.ts';
import { firstIdAt } from './outbox.ts';

const BATCH = 1_000;

/**
 * Deletes closed rows that are older than this time. Dead letters stay until they are dealt with. A fact
 * leaves its outbox before it leaves its inbox, so no replay can bring one that its receiver has forgotten.
 */
export async function prune(db: Sql, service: ServiceName, before: number): Promise<void> {
  const expired = {
    outbox: sql`id < ${firstIdAt(before)} and closed_at is not null`,
    inbox: sql`state = 'done' and closed_at < ${before}`,
  };
  for (const [name, condition] of Object.entries(expired)) {
    const table = sql.id(`${service}_${name}`);
    for (;;) {
      const rows = await db.all<{ id: string }>(
        sql`select id from ${table} where ${condition} limit ${sql.lit(BATCH)}`,
      );
      if (rows.length === 0) break;
      await db.run(sql`delete from ${table} where id in ${list(rows.map(({ id }) => id))}`);
    }
  }
}
