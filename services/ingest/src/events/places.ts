// Gives events their places in an app's feed. A number that is taken at the insert would not do: an event can commit
// after one with a higher number, which a reader may have passed by then. So events are numbered after they have
// committed, by one reader at a time. Nothing waits for an open transaction, and a feed that nobody reads costs nothing.
import { type Database, type Sql, sql } from '@recado/platform';

/** The most events that are numbered at once. */
const BLOCK = 2_000;
/** Places follow the clock, so that those given after a restore from a backup are beyond every earlier cursor. */
const PLACES_PER_MS = 1_000;

export async function hasUnplaced(db: Sql, app: string): Promise<boolean> {
  const oldest = sql`select 1 from ingest_events where app = ${app} and place is null order by place, arrival limit 1`;
  return (await db.first(oldest)) !== undefined;
}

/** Skips an event that is being deleted. If that deletion rolls back, the event gets a later place. */
export function placeEvents(db: Database, app: string): Promise<void> {
  return db.transaction(async (tx) => {
    // The feed's row stays locked until the commit, so blocks become visible in the order of their places.
    await tx.write(sql`
      insert into ingest_feeds as feed (app, block_start) values (${app}, ${tx.now} * ${sql.lit(PLACES_PER_MS)})
      on conflict (app) do update set block_start = greatest(feed.block_start + ${sql.lit(BLOCK)}, excluded.block_start)`);
    await tx.write(sql`
      with unplaced as (
        select key, arrival from ingest_events where app = ${app} and place is null
        order by place, arrival limit ${sql.lit(BLOCK)} for update skip locked),
      numbered as (select key, row_number() over (order by arrival) as number from unplaced)
      update ingest_events set place = (select block_start from ingest_feeds where app = ${app}) + number
      from numbered where ingest_events.key = numbered.key`);
  });
}
