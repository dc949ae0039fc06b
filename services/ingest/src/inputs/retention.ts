import {
  expiryOf,
  findExpired,
  type PeriodicJob,
  type Retention,
  type ServiceContext,
  type Statement,
  sql,
} from '@recado/platform';

const hasExpired = (before: number): Statement => sql`
  used_at < ${before}
  and not exists (select 1 from ingest_messages where session = used.session and outcome is null)
  and not exists (select 1 from ingest_outbox where closed_at is null and lane = used.session)`;

/**
 * The session's last number stays, under its hash, so that a later message continues the agent's order. A wait that
 * is still open stays too, with the address that it needs.
 */
export function expireMessages({ db, store, jobs }: ServiceContext, retention: Retention): PeriodicJob {
  return {
    isBulk: true,
    find: (notYetFound) =>
      findExpired(
        db,
        retention,
        (app, before) => sql`
          select owner, session as lane, session_id as session from ingest_sequences as used
          where app = ${app} and ${hasExpired(before)} and ${notYetFound(sql`used.session`)}`,
      ),

    async run(task) {
      const { app, owner, lane, session = '' } = task.data;
      await jobs.forget(owner.key, { session });
      await task.complete(async (tx) => {
        const isStillUnused = await tx.run(sql`
          update ingest_sequences as used set session_id = null, used_at = null,
            address = (select used.address from ingest_waits where session = ${lane} and wait is not null limit 1)
          where session = ${lane} and ${hasExpired(expiryOf(retention, app))}`);
        if (!isStillUnused) return;
        for (const table of ['messages', 'contacts', 'sends'])
          await tx.run(sql`delete from ${sql.id(`ingest_${table}`)} where session = ${lane}`);
        await tx.run(sql`delete from ingest_waits where session = ${lane} and wait is null`);
        await store.outbox.forget(tx, owner.key, session);
      });
    },
  };
}
