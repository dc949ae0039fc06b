import type { Activity, QueueStats, ServiceName } from '@recado/contracts';
import { type Sql, sql } from '../database/sql.ts';
import { pendingReceipts } from '../store/outbox.ts';
import { tableOf } from '../store/tables.ts';

export async function readQueueStats(db: Sql, service: ServiceName): Promise<QueueStats> {
  const inbox = tableOf(service, 'inbox');
  const lanes = tableOf(service, 'lanes');
  const { now } = db;
  const runnable = sql`${lanes} where due_at is not null and held_until <= ${now}`;
  const { waitedMs, ...counts } = await db.one<
    Omit<QueueStats, 'oldestWaitMs' | 'unreceived'> & { waitedMs: number | null }
  >(sql`
    select
      (select count(*) from ${inbox} where state = 'open') as queued,
      (select count(*) from ${inbox} where state = 'dead') as dead_letters,
      (select count(*) from ${runnable}) as runnable,
      (select count(*) from ${lanes} where due_at is not null and held_until > ${now} and lease is not null) as active,
      (select ${now} - min(greatest(due_at, held_until)) from ${runnable}) as waited_ms`);
  const unreceived = await db.all<{ receiver: ServiceName; count: number; since: number }>(sql`
    select receiver, count(*) as count, min(created_at) as since from ${pendingReceipts(service)} group by receiver`);

  return {
    ...counts,
    oldestWaitMs: Math.max(0, waitedMs ?? 0),
    unreceived: unreceived.map(({ since, ...facts }) => ({
      ...facts,
      oldestMs: Math.max(0, Date.now() - since),
    })),
  };
}

export async function readActivity(
  db: Sql,
  service: ServiceName,
): Promise<Omit<Activity, 'copies' | 'problems'>> {
  const inbox = tableOf(service, 'inbox');
  const now = Date.now();
  const history = await db.one<Pick<Activity, 'doneInLastMinute' | 'failuresInLastHour'>>(sql`
    select
      (select count(*) from ${inbox} where state = 'done' and closed_at > ${now - 60_000}) as done_in_last_minute,
      (select count(*) from ${inbox} where state in ('done', 'dead') and closed_at > ${now - 3_600_000} and error is not null) +
      (select count(*) from ${inbox} where state = 'open' and error is not null) as failures_in_last_hour`);
  return { ...(await readQueueStats(db, service)), ...history };
}
