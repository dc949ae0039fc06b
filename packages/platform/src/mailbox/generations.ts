import type { ServiceName } from '@recado/contracts';
import { list, type Sql, type Statement, sql } from '../database/sql.ts';

type Lock = 'share' | 'update';

/** The highest generation that a service has seen of each owner. */
export class Generations {
  readonly #table: Statement;

  constructor(private readonly service: ServiceName) {
    this.#table = sql.id(`${service}_generations`);
  }

  async read(db: Sql, owner: string): Promise<number> {
    const row = await db.first<{ generation: number }>(
      sql`select generation from ${this.#table} where owner = ${owner}`,
    );
    return row?.generation ?? 0;
  }

  /** Reads the generations, and keeps them from changing until the transaction ends. */
  async hold(tx: Sql, owners: string[], lock: Lock = 'share'): Promise<Map<string, number>> {
    const rows = await tx.all<{ owner: string; generation: number }>(sql`
      select owner, generation from ${this.#table} where owner in ${list(owners)} order by owner for ${sql.raw(lock)}`);
    const held = new Map(rows.map(({ owner, generation }) => [owner, generation]));
    const unseen = [...new Set(owners)].filter((owner) => !held.has(owner)).sort();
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
    for (const table of ['lanes', 'inbox', 'outbox']) {
      await tx.run(sql`delete from ${sql.id(`${this.service}_${table}`)} where owner = ${owner}`);
    }
  }
}
