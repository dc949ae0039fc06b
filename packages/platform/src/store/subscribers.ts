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

  /** Checks again for the subscribers that had not started. */
  refresh(): Promise<unknown> {
    return Promise.all(SERVICES.map((service) => this.hasStarted(service)));
  }

  async #ask(subscriber: ServiceName): Promise<boolean> {
    const { service, db, bus } = this;
    if (
      !(await db.first(sql`select 1 from ${tableOf(service, 'subscribers')} where service = ${subscriber}`))
    ) {
      const answers =
        subscriber === service || (await bus.ask(`${subscriber}.ping`, {}, PING_MS).catch(() => false));
      if (!answers) return false;
      await db.insert(`${service}_subscribers`, [{ service: subscriber }], { key: 'service' });
    }
    this.#started.add(subscriber);
    return true;
  }
}
