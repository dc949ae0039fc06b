import { inBatches, together } from '../batch.ts';
import { type Sql, sql } from '../database/sql.ts';
import { inThisTrace } from '../telemetry/traces.ts';

type Transact<Tx> = <T>(work: (tx: Tx) => Promise<T>) => Promise<T>;

export type GroupCommit<Tx> = <T>(key: string, work: (tx: Tx) => Promise<T>) => Promise<T>;

interface Member<Tx> {
  key: string;
  work(tx: Tx): Promise<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

const MAX_GROUP = 32;
/** A member that has to wait for a lock breaks up its group, and waits alone. */
const IMPATIENCE = sql`set local lock_timeout = '200ms'`;

/**
 * Makes one transaction of those that are asked for at the same moment, so that they share their round trips and
 * their wait for the disk. Members cannot lock each other out: two that might need to must have the same `key`,
 * which keeps them apart. If one member fails, each is run again alone.
 */
export function groupCommit<Tx extends Sql>(transact: Transact<Tx>): GroupCommit<Tx> {
  const forming: Member<Tx>[] = [];
  const inProgress = new Set<string>();

  const alone = ({ work, resolve, reject }: Member<Tx>): void => void transact(work).then(resolve, reject);

  async function commit(group: Member<Tx>[]): Promise<void> {
    if (group.length === 1) return group.forEach(alone);
    let mayHaveCommitted = false;
    try {
      const results = await transact(async (tx) => {
        if (tx.dialect === 'postgres') await tx.write(IMPATIENCE);
        const results = await Promise.all(group.map(({ work }) => work(tx)));
        await tx.flush();
        mayHaveCommitted = true;
        return results;
      });
      for (const [at, { resolve }] of group.entries()) resolve(results[at]);
    } catch (error) {
      group.forEach(mayHaveCommitted ? ({ reject }): void => reject(error) : alone);
    }
  }

  function commitAll(): void {
    // In the order in which a batch of facts locks its lanes.
    const members = forming.splice(0).sort((a, b) => (a.key < b.key ? -1 : 1));
    for (const group of inBatches(members, MAX_GROUP)) void commit(group);
  }

  return <T>(key: string, work: (tx: Tx) => Promise<T>): Promise<T> => {
    if (inProgress.has(key)) return transact(work);
    inProgress.add(key);
    if (forming.length === 0) void together().then(commitAll);
    return new Promise<T>((resolve, reject) => {
      forming.push({ key, work: inThisTrace(work), resolve, reject });
    }).finally(() => inProgress.delete(key));
  };
}
