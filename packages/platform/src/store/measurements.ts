// A measurement commits with the work that it counts, as a row. The rows of many commits are then published as one
// fact, since a fact for each would add a tenth to the cost of a turn. They wait here until a subscriber has started.
import { randomUUID } from 'node:crypto';
import { type Measurement, measuredFact, type ServiceName, subscribersOf } from '@recado/contracts';
import { inBatches } from '../batch.ts';
import { list, type Sql, type Statement, sql } from '../database/sql.ts';
import type { Log } from '../log.ts';
import type { Subscribers } from './subscribers.ts';
import { tableOf } from './tables.ts';
import type { Transaction } from './transaction.ts';

const GATHER_MS = 500;
const PER_ROW = 64;
const ROWS_PER_FACT = 100;

/** A transaction has `measure` for this. A migration calls it itself. */
export async function saveMeasurements(db: Sql, service: ServiceName, all: Measurement[]): Promise<void> {
  const rows = inBatches(all, PER_ROW).map((some) => ({
    id: randomUUID(),
    madeAt: Date.now(),
    measurements: JSON.stringify(some),
  }));
  await db.insert(`${service}_measurements`, rows);
}

/** SQL to follow `from`: the rows that a subscriber is waiting for. */
export const dueMeasurements = (service: ServiceName): Statement => sql`
  ${tableOf(service, 'measurements')} where exists (
    select 1 from ${tableOf(service, 'subscribers')} where service in ${list(['', ...subscribersOf(measuredFact(service))])})`;

export class Measurements {
  #timer?: NodeJS.Timeout;
  #publishing?: Promise<void>;
  #isStopped = false;

  constructor(
    private readonly service: ServiceName,
    private readonly subscribers: Subscribers,
    private readonly transaction: <T>(work: (tx: Transaction) => Promise<T>) => Promise<T>,
    private readonly log: Log,
  ) {}

  /** What this misses, the sweep publishes. */
  publishSoon(inMs: number = GATHER_MS): void {
    if (this.#timer && inMs > 0) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.publish().catch((err: unknown) => this.log.debug({ err }, 'measurements will be published later'));
    }, inMs).unref();
  }

  publish(): Promise<void> {
    this.#publishing ??= this.#publishAll().finally(() => {
      this.#publishing = undefined;
    });
    return this.#publishing;
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await this.#publishing?.catch(() => {});
  }

  async #publishAll(): Promise<void> {
    if (this.#isStopped) return;
    const started = subscribersOf(measuredFact(this.service)).map((one) => this.subscribers.hasStarted(one));
    let hasMore = (await Promise.all(started)).includes(true);
    while (hasMore && !this.#isStopped) hasMore = await this.transaction((tx) => this.#publishPage(tx));
  }

  async #publishPage(tx: Transaction): Promise<boolean> {
    const table = tableOf(this.service, 'measurements');
    const rows = await tx.all<{ id: string; madeAt: number; measurements: string }>(sql`
      select id, made_at, measurements from ${table}
      order by made_at limit ${sql.lit(ROWS_PER_FACT)} for update skip locked`);
    if (!rows[0]) return false;
    await tx.write(sql`delete from ${table} where id in ${list(rows.map(({ id }) => id))}`);
    const measurements = rows.flatMap((row) => JSON.parse(row.measurements) as Measurement[]);
    await tx.publish(measuredFact(this.service), { since: rows[0].madeAt, measurements });
    return rows.length === ROWS_PER_FACT;
  }
}
