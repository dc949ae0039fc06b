import type { ServiceName } from '@recado/contracts';
import { list, type Sql, type Statement, sql } from '../database/sql.ts';
import { tableOf } from './tables.ts';

type LockMode = 'share' | 'update' | 'share skip locked';

class OwnerMovedOn extends Error {}

/** The highest generation that a service has seen of each owner. */
export class Generations {
  readonly #table: Statement;

  constructor(private readonly service: ServiceName) {
    this.#table = tableOf(service, 'generations');
  }

  /** An owner's generation, and when it began. Both are 0 if the owner was never erased. */
  async read(db: Sql, owner: string): Promise<{ generation: number; erasedAt: number }> {
    const known = sql`select generation, erased_at from ${this.#table} where owner = ${owner}`;
    return (await db.first(known)) ?? { generation: 0, erasedAt: 0 };
  }

  /** For a statement that reads an owner's generation beside other things. */
  subquery(owner: string): Statement {
    return sql`coalesce((select generation from ${this.#table} where owner = ${owner}), 0)`;
  }

  /** The generations of those of these owners who have been erased. */
  async ofErased(db: Sql, owners: string[]): Promise<Map<string, number>> {
    const rows = await db.all<{ owner: string; generation: number }>(
      sql`select owner, generation from ${this.#table} where owner = any(${owners}) and generation > 0`,
    );
    return new Map(rows.map(({ owner, generation }) => [owner, generation]));
  }

  /** Reads the generations, and keeps them from changing until the transaction ends. One that is skipped is missing. */
  async lock(tx: Sql, owners: string[], mode: LockMode = 'share'): Promise<Map<string, number>> {
    const theirs = sql`select owner, generation from ${this.#table} where owner in ${list(owners)} order by owner`;
    await this.#addMissing(tx, owners);
    const rows = await tx.all<{ owner: string; generation: number }>(sql`${theirs} for ${sql.raw(mode)}`);
    return new Map(rows.map(({ owner, generation }) => [owner, generation]));
  }

  /** Like `lock`, with no round trip. It assumes that every owner is in generation 0, and fails the transaction if not. */
  async lockAssumingFirst(tx: Sql, owners: string[]): Promise<Map<string, number>> {
    const first = new Map(owners.map((owner) => [owner, 0]));
    await this.#addMissing(tx, owners);
    const locked = sql`select 1 from ${this.#table} where owner in ${list(owners)} and generation = 0 for share skip locked`;
    await tx.require(sql`select 1 from (${locked}) as locked having count(*) = ${first.size}`, OwnerMovedOn);
    return first;
  }

  /**
   * Inserts a row for each new owner, so that it can be locked. Existing rows are skipped: an insert would wait for an
   * erasure.
   */
  async #addMissing(tx: Sql, owners: string[]): Promise<void> {
    // `not exists` would be planned as a join, which reads the whole table.
    if (tx.dialect === 'postgres')
      return tx.write(sql`
        insert into ${this.#table} select given, 0 from unnest(${owners}::text[]) as given
        where (select 1 from ${this.#table} where owner = given) is null order by given on conflict do nothing`);
    const seen = await tx.all<{ owner: string }>(
      sql`select owner from ${this.#table} where owner in ${list(owners)}`,
    );
    const unseen = [...new Set(owners)].filter((owner) => !seen.some((row) => row.owner === owner)).sort();
    await tx.insert(
      `${this.service}_generations`,
      unseen.map((owner) => ({ owner, generation: 0 })),
      { key: 'owner' },
    );
  }

  async lockOne(tx: Sql, owner: string, mode?: LockMode): Promise<number> {
    return (await this.lock(tx, [owner], mode)).get(owner) ?? 0;
  }

  raise(tx: Sql, owner: string, generation: number): Promise<void> {
    return tx.write(sql`
      update ${this.#table} set generation = greatest(generation, ${generation}), erased_at = ${Date.now()}
      where owner = ${owner}`);
  }
}
