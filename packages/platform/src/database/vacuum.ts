import { every, type Stop } from '../lifecycle.ts';
import type { Log } from '../log.ts';
import { type Sql, sql } from './sql.ts';

const CHECK_MS = 5_000;

/**
 * PGlite has no autovacuum. Without this its tables would only grow, and its planner would take them all
 * for nearly empty.
 */
export function startVacuum(db: Sql, log: Log): Stop {
  async function vacuumChangedTables(): Promise<void> {
    await db.run(sql`select pg_stat_force_next_flush()`);
    const changed = await db.all<{ name: string }>(sql`
      select oid::regclass::text as name from pg_class
      where relkind = 'r' and relnamespace in ('public'::regnamespace, 'bullmq'::regnamespace)
        and pg_stat_get_mod_since_analyze(oid) > 500 + 0.5 * reltuples`);
    for (const { name } of changed) await db.run(sql.raw(`vacuum analyze ${name}`));
  }
  return every(CHECK_MS, () =>
    vacuumChangedTables().catch((err: unknown) => log.warn({ err }, 'a vacuum failed')),
  );
}
