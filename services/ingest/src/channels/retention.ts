import {
  expiryOf,
  findExpired,
  type PeriodicJob,
  type Retention,
  type ServiceContext,
  sql,
} from '@recado/platform';

export function expireConversations({ db }: ServiceContext, retention: Retention): PeriodicJob {
  return {
    isBulk: true,
    find: (notYetFound) =>
      findExpired(
        db,
        retention,
        (app, before) => sql`
          select owner, key as lane from ingest_conversations
          where app = ${app} and used_at < ${before} and ${notYetFound(sql`key`)}`,
      ),
    run(task) {
      const expired = sql`key = ${task.data.lane} and used_at < ${expiryOf(retention, task.data.app)}`;
      return task.complete((tx) => tx.run(sql`delete from ingest_conversations where ${expired}`));
    },
  };
}
