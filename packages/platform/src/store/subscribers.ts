// Which subscribers have ever run. One that never has is sent nothing, and no backlog or deletion waits for it.
import { SERVICES, type ServiceName } from '@recado/contracts';
import type { Bus } from '../bus/bus.ts';
import { type Sql, sql } from '../database/sql.ts';
import { tableOf } from './tables.ts';

const PING_MS = 500;

export class Subscribers {
  readonly #started = new Set<ServiceName>();
  readonly #asking = new Map<ServiceName, Promise<boolean>>();

  constructor(
    private readonly service: ServiceName,
    private readonly db: Sql,
    private readonly bus: Bus,
  ) {}

  /** Returns a plain `true` once the subscriber is known, so that sending a fact need not await anything. */
  hasStarted(subscriber: ServiceName): true | Promise<boolean> {
    if (this.#started.has(subscriber)) return true;
    const asking =
      this.#asking.get(subscriber) ?? this.#ask(subscriber).finally(() => this.#asking.delete(subscriber));
    this.#asking.set(subscriber, asking);
    return asking;
  }

  /** As of the last check. */
  isKnown(subscriber: ServiceName): boolean {
    return this.#started.has(subscriber);
  }

  /** Checks again for the subscribers that had not started. */
  refresh(): Promise<unknown> {
    return Promise.all(SERVICES.map((service) => this.hasStarted(service)));
  }

  /** For a subscriber that has shown itself, and may not answer a ping yet. */
  async add(subscriber: ServiceName): Promise<void> {
    if (this.#started.has(subscriber)) return;
    await this.db.insert(`${this.service}_subscribers`, [{ service: subscriber }], { key: 'service' });
    this.#started.add(subscriber);
  }

  async #ask(subscriber: ServiceName): Promise<boolean> {
    const { service, db, bus } = this;
    const hasStarted =
      subscriber === service ||
      (await db.first(sql`select 1 from ${tableOf(service, 'subscribers')} where service = ${subscriber}`)) ||
      (await bus.ask(`${subscriber}.ping`, {}, PING_MS).catch(() => false));
    if (hasStarted) await this.add(subscriber);
    return Boolean(hasStarted);
  }
}
