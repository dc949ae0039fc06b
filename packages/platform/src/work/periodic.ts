// A periodic job finds the lanes in which time has made work due. The work then runs as a fact in each lane, so it is
// fenced against erasure, retried, counted and shown like any other.
import { keyOf, type SessionIds } from '@recado/contracts';
import { type Sql, type Statement, sql } from '../database/sql.ts';
import { factRow } from '../store/envelopes.ts';
import { tableOf } from '../store/tables.ts';
import type { Runtime } from './definition.ts';
import type { Batching, Task } from './task.ts';

export interface Found extends Partial<SessionIds> {
  owner: string;
  lane: string;
}

/** Gives the last condition of a `find` query. It skips the lanes that are already queued, and adds a limit. */
export type NotYetFound = (lane: Statement) => Statement;

export interface PeriodicJob {
  /** Nobody waits for it, so it yields to live work. */
  isBulk?: boolean;
  /** As for a fact's handler. */
  commitsInBatches?: Batching;
  find(db: Sql, notYetFound: NotYetFound): Promise<Found[]>;
  /** The work may no longer be due by now. With more left to do, it throws `RetryLater` to let others go first. */
  run(task: Task<'periodic.due'>): Promise<void>;
}

const LANES_PER_SWEEP = 500;

export async function queuePeriodicJob(
  { service, db, store, jobs }: Runtime,
  job: string,
  { find, isBulk }: PeriodicJob,
): Promise<void> {
  const prefix = `periodic-${keyOf(job).slice(0, 8)}-`;
  const found = await find(
    db.polling,
    (lane) => sql`
      not exists (select 1 from ${tableOf(service, 'inbox')} as queued where queued.id = concat(${sql.lit(prefix)}, ${lane}))
      limit ${sql.lit(LANES_PER_SWEEP)}`,
  );
  if (found.length === 0) return;
  const heads = await store.transaction(async (tx) => {
    const owners = found.map(({ owner }) => owner);
    const generations = await store.generations.lock(tx, owners, 'share skip locked');
    const facts = found.flatMap(({ owner: key, ...rest }) => {
      const generation = generations.get(key);
      if (generation === undefined) return [];
      return {
        ...factRow('periodic.due', { ...rest, job, isBulk, owner: { key, generation } }),
        id: prefix + rest.lane,
      };
    });
    return store.inbox.add(tx, facts);
  });
  await jobs.add(await heads());
}
