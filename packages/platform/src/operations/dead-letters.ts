import type { ServiceName } from '@recado/contracts';
import { inBatches } from '../batch.ts';
import { list, type Sql, sql } from '../database/sql.ts';
import type { Mailbox } from '../mailbox/mailbox.ts';
import type { DeadLetter } from './contract.ts';

/** Newest first. A payload is never shown: it holds the user's text. */
export async function listDeadLetters(db: Sql, service: ServiceName, limit: number): Promise<DeadLetter[]> {
  const rows = await db.all<Omit<DeadLetter, 'service' | 'diedAt'> & { closedAt: number }>(sql`
    select id, type, session, error, closed_at from ${sql.id(`${service}_inbox`)}
    where state = 'dead' order by closed_at desc limit ${sql.lit(limit)}`);
  return rows.map(({ closedAt, ...row }) => ({ ...row, service, diedAt: new Date(closedAt).toISOString() }));
}

/** Gives dead letters a fresh set of attempts. */
export async function retryDeadLetters(
  db: Sql,
  mailbox: Mailbox,
  service: ServiceName,
  ids?: string[],
): Promise<string[]> {
  if (ids?.length === 0) return [];
  const [inbox, lanes] = ['inbox', 'lanes'].map((table) => sql.id(`${service}_${table}`));
  const dead = await db.all<{ id: string; lane: string }>(sql`
    select id, lane from ${inbox} where state = 'dead' ${ids ? sql`and id in ${list(ids)}` : sql``} order by lane`);

  for (const group of inBatches(dead, 100)) {
    const theirLanes = [...new Set(group.map(({ lane }) => lane))];
    await mailbox.transaction(async (tx) => {
      await tx.run(
        sql`update ${lanes} set due_at = coalesce(due_at, ${Date.now()}) where id in ${list(theirLanes)}`,
      );
      await tx.run(sql`
        update ${inbox} set state = 'open', attempts = 0, error = null, closed_at = null
        where state = 'dead' and id in ${list(group.map(({ id }) => id))}`);
      for (const lane of theirLanes) await mailbox.hurry(tx, lane);
    });
  }
  return dead.map(({ id }) => id);
}
