import type { ServiceName } from '@recado/contracts';
import { list, type Sql, type Statement, sql } from '../database/sql.ts';
import { tableOf } from './tables.ts';

type Lock = 'share' | 'update' | 'share skip locked';

/** The highest generation that a service has seen of each owner. */
export class Generations {
  readonly #table: Statement;

  constructor(private readonly service: ServiceName) {
    this.#table = tableOf(service, 'generations');
  }

  async read(db: Sql, owner: string): Promise<number> {
    const row = await db.first<{ generation: number }>(
      sql`select generation from ${this.#table} where owner = ${owner}`,
    );
    return row?.generation ?? 0;
  }

  /** Reads the generations, and keeps them from changing until the transaction ends. One that is skipped is missing. */
  async hold(tx: Sql, owners: string[], lock: Lock = 'share'): Promise<Map<string, number>> {
    const theirs = sql`select owner, generation from ${this.#table} where owner in ${list(owners)} order by owner`;
    const [rows, skipped] = await Promise.all([
      tx.all<{ owner: string; generation: number }>(sql`${theirs} for ${sql.raw(lock)}`),
      lock.includes('skip') ? tx.all<{ owner: string }>(theirs) : [],
    ]);
    const held = new Map(rows.map(({ owner, generation }) => [owner, generation]));
    const seen = new Set([...rows, ...skipped].map(({ owner }) => owner));
    const unseen = [...new Set(owners)].filter((owner) => !seen.has(owner)).sort();
    if (unseen.length === 0) return held;

    // Only a row can be locked.
    const firstRows = unseen.map((owner) => ({ owner, generation: 0 }));
    await tx.insert(`${this.service}_generations`, firstRows, { key: 'owner' });
    return this.hold(tx, owners, lock);
  }

  async holdOne(tx: Sql, owner: string, lock?: Lock): Promise<number> {
    return (await this.hold(tx, [owner], lock)).get(owner) ?? 0;
  }

  /** Deleting the lanes also takes the lease from any worker that is still busy with the old generation. */
  async raise(tx: Sql, owner: string, generation: number): Promise<void> {
    await tx.run(
      sql`update ${this.#table} set generation = greatest(generation, ${generation}) where owner = ${owner}`,
    );
    for (const table of ['lanes', 'inbox', 'outbox'] as const)
      await tx.run(sql`delete from ${tableOf(this.service, table)} where owner = ${owner}`);
  }
}
