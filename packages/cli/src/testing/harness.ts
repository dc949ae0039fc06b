// Runs the services of one test agent. They run only during a call, so an agent that is never closed costs nothing.
import { REQUIRED_SERVICES, type ServiceName } from '@recado/contracts';
import { Stack, sql } from '@recado/platform';
import { prune } from '@recado/platform/work/prune';
import type { Config } from '@recado/sdk';
import type { Servers } from '../compose/servers.ts';
import type { Plan, Prepared } from '../compose/setup.ts';
import { prepareServices, startServices } from '../compose/start.ts';
import { Clock } from './clock.ts';
import { SharedDatabase } from './database.ts';
import { type Options, planFor } from './plan.ts';
import { scriptFaults } from './script.ts';
import { Services } from './services.ts';

const END_OF_TIME = 2 ** 47;

export class Harness {
  readonly #clock = new Clock();
  #hasRun = false;

  private constructor(
    private readonly plan: Plan,
    private readonly prepared: Prepared<ServiceName>[],
  ) {}

  /** With `isKeyless`, no API key is read from the environment, and models that need one are replaced or left out. */
  static async prepare(config: Config, isKeyless: boolean, options: Options = {}): Promise<Harness> {
    const plan = planFor(config, isKeyless, options);
    try {
      return new Harness(plan, await prepareServices(plan));
    } catch (error) {
      await plan.stack.stop();
      throw error;
    }
  }

  static async startOnce(servers: Servers): Promise<void> {
    const { plan, prepared } = await Harness.prepare({ apps: {} }, true);
    // Ingest starts first, since memory asks it what to restore when its database is new.
    await new Harness(plan, prepared.toReversed()).#runOn(servers, async () => {});
  }

  async run<T>(work: (services: Services) => Promise<T>): Promise<T> {
    requireRealTimers();
    return database.lendTo(this, (servers) => this.#runOn(servers, work));
  }

  close(): Promise<void> {
    return this.plan.stack.stop();
  }

  async #runOn<T>(servers: Servers, work: (services: Services) => Promise<T>): Promise<T> {
    const stack = new Stack();
    const db = servers.database('ingest');
    stack.defer(this.#clock.install());
    // Without pruning, the next start would look like a restore from a backup, and would ask for these facts again.
    for (const service of REQUIRED_SERVICES)
      stack.defer(() => prune({ service, db, tables: [] }, END_OF_TIME));
    try {
      scriptFaults.length = 0;
      const services = new Services(
        await startServices({ ...this.plan, stack }, this.prepared, servers),
        db,
        this.#clock,
        this.plan.apps,
        servers.queues,
      );
      // The first start loads the knowledge.
      if (!this.#hasRun) await services.settle();
      this.#hasRun = true;
      return await work(services);
    } finally {
      await stack.stop();
      // Without this flush, Postgres would keep a statistics timer that was set by the fake clock.
      await db.run(sql`select pg_stat_force_next_flush()`);
    }
  }
}

function requireRealTimers(): void {
  if ('clock' in setTimeout)
    throw new Error('recado/testing needs real timers. Use agent.advance() in place of fake ones.');
}

// Opening takes over a second, so it is done on import, where it counts against no test's timeout.
requireRealTimers();
const database = await SharedDatabase.open(Harness.startOnce);
