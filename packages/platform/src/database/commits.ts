import { batched } from '../batch.ts';
import { inThisTrace } from '../telemetry/traces.ts';
import { type Sql, sql } from './sql.ts';

type Transact<Tx> = <T>(work: (tx: Tx) => Promise<T>) => Promise<T>;

export type BatchedCommit<Tx> = <T>(key: string, work: (tx: Tx) => Promise<T>) => Promise<T>;

/** A transaction that waits longer for a lock fails its batch, and is then run again alone. */
const SHORT_LOCK_TIMEOUT = sql`set local lock_timeout = '200ms'`;

/**
 * Merges the transactions that start at the same moment into one, so that they share round trips and the wait for the
 * disk. Locks do not separate members of a batch, so two that may conflict must have the same `key`, which makes the
 * second wait for the first.
 */
export function batchedCommits<Tx extends Sql>(transact: Transact<Tx>): BatchedCommit<Tx> {
  /** By key, the last transaction that was asked for. */
  const lastOf = new Map<string, Promise<unknown>>();

  const join = batched(async (members: { key: string; work(tx: Tx): Promise<unknown> }[]) => {
    let shared: Tx | undefined;
    const committing = transact(async (tx) => {
      shared = tx;
      if (members.length === 1) return [await members[0]?.work(tx)];
      if (tx.dialect === 'postgres') await tx.write(SHORT_LOCK_TIMEOUT);
      // Sorted as `Inbox.add` sorts the lanes that it locks, to avoid deadlocks.
      const inOrder = members.toSorted((a, b) => (a.key < b.key ? -1 : 1));
      const started = new Map(inOrder.map((member) => [member, member.work(tx)]));
      return Promise.all(members.map((member) => started.get(member)));
    });
    return committing.catch((error: unknown) => {
      if (shared?.mayHaveCommitted) return members.map(() => committing);
      throw error;
    });
  });

  return <T>(key: string, work: (tx: Tx) => Promise<T>): Promise<T> => {
    const member = { key, work: inThisTrace(work) };
    const start = (): Promise<unknown> => join(member);
    const committing = lastOf.get(key)?.then(start, start) ?? start();
    lastOf.set(key, committing);
    return committing.finally(() => lastOf.get(key) === committing && lastOf.delete(key)) as Promise<T>;
  };
}
