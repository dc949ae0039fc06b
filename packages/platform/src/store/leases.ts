// The leases on a service's lanes, from a claim in the inbox until the lane is released.
import type { ServiceName } from '@recado/contracts';
import { list, type Sql, type Statement, sql } from '../database/sql.ts';
import type { Claimed } from './inbox.ts';
import { tableOf } from './tables.ts';

/** Another worker has the lane now, or its owner was erased. Nothing more may be written. */
export class LeaseLost extends Error {
  override message = 'The lease was lost';
}

export class StoredLeases {
  readonly #lanes: Statement;

  constructor(service: ServiceName) {
    this.#lanes = tableOf(service, 'lanes');
  }

  /** Extends the leases, and gives those that are still held. One that is locked is skipped: its commit extends it. */
  async renew(tx: Sql, facts: Claimed[], leaseMs: number): Promise<Set<string>> {
    const lanes = facts.map(({ lane }) => lane);
    const leases = facts.map(({ lease }) => lease);
    const held = sql`select id, lease from ${this.#lanes} where id in ${list(lanes)} and lease in ${list(leases)}`;
    const unlocked = await tx.all<{ id: string }>(sql`${held} for update skip locked`);
    const ids = list(['', ...unlocked.map(({ id }) => id)]);
    await tx.write(sql`update ${this.#lanes} set held_until = ${tx.now} + ${leaseMs} where id in ${ids}`);
    return new Set((await tx.all<{ lease: string }>(held)).map(({ lease }) => lease));
  }

  /**
   * Extends the lease and locks it until the commit, or else fails the transaction. It comes before each write. A lease's
   * commits are numbered, so that one which is tried again takes effect only once.
   */
  fence(tx: Sql, { lane, lease }: Claimed, commit: number, leaseMs: number): Promise<void> {
    const returning = tx.dialect === 'postgres' ? sql`returning 1` : sql``;
    const renewal = sql`
      update ${this.#lanes} set held_until = ${tx.now} + ${leaseMs}, commits = ${commit}
      where id = ${lane} and lease = ${lease} and commits < ${commit} ${returning}`;
    return tx.require(renewal, LeaseLost);
  }

  /** Whether a commit took effect, after its answer was lost. It waits for one that is still under way. */
  async hasCommitted(db: Sql, { lane, lease }: Claimed, commit: number): Promise<boolean> {
    const row = await db.first<{ commits: number }>(
      sql`select commits from ${this.#lanes} where id = ${lane} and lease = ${lease} for update`,
    );
    if (!row) throw new LeaseLost();
    return row.commits >= commit;
  }

  /** Only for a process that is the sole copy of its service: every lease then belongs to a process that died. */
  async breakAll(db: Sql): Promise<void> {
    await db.run(sql`update ${this.#lanes} set held_until = 0 where lease is not null`);
  }
}
