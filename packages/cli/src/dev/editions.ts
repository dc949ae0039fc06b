// An edition is the services as one reading of the config made them. `recado dev` runs one at a time.
import { SERVICES, type ServiceName } from '@recado/contracts';
import { type Checks, type Log, Stack } from '@recado/platform';
import type { FastifyInstance } from 'fastify';
import type { Servers } from '../compose/servers.ts';
import type { Prepared } from '../compose/setup.ts';
import { type Plan, prepareServices, startServices } from '../compose/start.ts';
import { Porch } from './porch.ts';
import type { Reading } from './sources.ts';

interface Edition {
  plan: Plan;
  prepared: Prepared<ServiceName>[];
  /** For the operator. */
  notes: string[];
}

/** Finds nearly all that can be wrong with a config, while the edition before it still runs. */
export async function prepareEdition({ config, settings }: Reading, log: Log): Promise<Edition> {
  const [stack, notes] = [new Stack(), [] as string[]];
  const announce = (note: string): unknown => notes.unshift(note);
  const plan = {
    names: SERVICES,
    withDashboard: true,
    keysOptional: true,
    config,
    settings,
    log,
    stack,
    announce,
  };
  try {
    return { plan, notes, prepared: await prepareServices(plan) };
  } catch (error) {
    await stack.stop();
    throw error;
  }
}

/** What outlasts an edition: the servers, and the ports. */
export class Stage {
  readonly #api: Porch;
  readonly #dashboard: Porch;
  /** What the edition has started, as against what it has prepared. */
  readonly #started = new Stack();

  constructor(
    private readonly servers: Servers,
    public edition: Edition,
    log: Log,
  ) {
    [this.#api, this.#dashboard] = [new Porch(log), new Porch(log)];
  }

  async open(): Promise<{ api: string; dashboard: string; checks: Checks }> {
    const { HOST, PORT, DASHBOARD_PORT } = this.edition.plan.settings;
    const checks = await this.#start(this.edition);
    return {
      api: await this.#api.listen(HOST, PORT),
      dashboard: await this.#dashboard.listen(HOST, DASHBOARD_PORT),
      checks,
    };
  }

  /** Requests wait meanwhile. If the next edition does not start, the one before is started again. */
  async replace(next: Edition): Promise<void> {
    await Promise.all([this.#api.hold(), this.#dashboard.hold()]);
    await this.#started.stop();
    let unused = this.edition;
    try {
      await this.#start(next);
      this.edition = next;
    } catch (error) {
      unused = next;
      await this.#started.stop();
      await this.#start(this.edition);
      throw error;
    } finally {
      await unused.plan.stack.stop();
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.#api.close(), this.#dashboard.close()]);
    await this.#started.stop();
    await this.edition.plan.stack.stop();
  }

  async #start({ plan, prepared }: Edition): Promise<Checks> {
    const { api, dashboard, checks } = await startServices(
      { ...plan, stack: this.#started },
      prepared,
      this.servers,
    );
    await this.#api.leadTo(api as FastifyInstance);
    await this.#dashboard.leadTo(dashboard as FastifyInstance);
    return checks;
  }
}
