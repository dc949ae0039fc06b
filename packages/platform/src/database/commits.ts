import { batched } from '../batch.ts';
import { inThisTrace } from '../telemetry/traces.ts';
import { type Sql, sql } from './sql.ts';

type Transact<Tx> = <T>(work: (tx: Tx) => Promise<T>) => Promise<T>;

export type BatchedCommit<Tx> = <T>(key: string, work: (tx: Tx) => Promise<T>) => Promise<T>;

/** A member that has to wait for a lock breaks up its batch, and waits alone. */
const IMPATIENCE = sql`set local lock_timeout = '200ms'`;

/**
 * Makes one transaction of those that are asked for at the same moment, so that they share their round trips and
 * their wait for the disk. Members cannot lock each other out: two that might need to must have the same `key`,
 * which keeps them apart. Without it, 32% fewer turns are done under load.
 */
export function batchedCommits<Tx extends Sql>(transact: Transact<Tx>): BatchedCommit<Tx> {
  const inProgress = new Set<string>();

  const join = batched(async (members: { key: string; work(tx: Tx): Promise<unknown> }[]) => {
    let shared: Tx | undefined;
    const committing = transact(async (tx) => {
      shared = tx;
      if (members.length === 1) return [await members[0]?.work(tx)];
      if (tx.dialect === 'postgres') await tx.write(IMPATIENCE);
      // In the order in which a batch of facts locks its lanes.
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
    if (inProgress.has(key)) return transact(work);
    inProgress.add(key);
    return join({ key, work: inThisTrace(work) }).finally(() => inProgress.delete(key)) as Promise<T>;
  };
}
