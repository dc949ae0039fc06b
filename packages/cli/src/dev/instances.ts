// An instance is the set of services made from one version of the config. `recado dev` runs one at a time.
import { SERVICES, type ServiceName } from '@recado/contracts';
import { type Checks, type Log, Stack } from '@recado/platform';
import type { FastifyInstance } from 'fastify';
import { appsIn } from '../compose/apps.ts';
import type { Servers } from '../compose/servers.ts';
import type { Plan, Prepared } from '../compose/setup.ts';
import { prepareServices, startServices } from '../compose/start.ts';
import { ReloadProxy } from './proxy.ts';
import type { Loaded } from './sources.ts';
import { serveWidgetPage } from './widget-page.ts';

interface Instance {
  plan: Plan;
  prepared: Prepared<ServiceName>[];
  warnings: string[];
}

/** Validates a config and prepares its services, while the previous instance is still running. */
export async function prepareInstance({ config, settings }: Loaded, log: Log): Promise<Instance> {
  const stack = new Stack();
  const warnings = [] as string[];
  const announce = (warning: string): unknown => warnings.unshift(warning);
  const plan = {
    names: SERVICES,
    withDashboard: true,
    keysOptional: true,
    config,
    apps: appsIn(config, settings),
    settings,
    log,
    stack,
    announce,
  };
  try {
    return { plan, warnings, prepared: await prepareServices(plan) };
  } catch (error) {
    await stack.stop();
    throw error;
  }
}

/** Runs the current instance, and holds what survives a reload: the database, the queues and the ports. */
export class DevServer {
  readonly #api: ReloadProxy;
  readonly #dashboard: ReloadProxy;
  /** Stops what the instance started. What it only prepared is on its plan's stack. */
  readonly #started = new Stack();

  constructor(
    private readonly servers: Servers,
    public instance: Instance,
    log: Log,
  ) {
    [this.#api, this.#dashboard] = [new ReloadProxy(log), new ReloadProxy(log)];
  }

  async open(): Promise<{ api: string; dashboard: string; checks: Checks }> {
    const { HOST, PORT, DASHBOARD_PORT, DASHBOARD_PATH } = this.instance.plan.settings;
    const checks = await this.#start(this.instance);
    const api = await this.#api.listen(HOST, PORT);
    const dashboard = DASHBOARD_PATH
      ? api + DASHBOARD_PATH
      : await this.#dashboard.listen(HOST, DASHBOARD_PORT);
    return { api, dashboard, checks };
  }

  /** Requests wait during the swap. If the next instance fails to start, the previous one is started again. */
  async replace(next: Instance): Promise<void> {
    await Promise.all([this.#api.pause(), this.#dashboard.pause()]);
    await this.#started.stop();
    let unused = this.instance;
    try {
      await this.#start(next);
      this.instance = next;
    } catch (error) {
      unused = next;
      await this.#started.stop();
      await this.#start(this.instance);
      throw error;
    } finally {
      await unused.plan.stack.stop();
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.#api.close(), this.#dashboard.close()]);
    await this.#started.stop();
    await this.instance.plan.stack.stop();
  }

  async #start({ plan, prepared }: Instance): Promise<Checks> {
    const { api, dashboard, checks } = await startServices(
      { ...plan, stack: this.#started },
      prepared,
      this.servers,
    );
    serveWidgetPage(api as FastifyInstance, plan);
    await this.#api.forwardTo(api as FastifyInstance);
    if (dashboard) await this.#dashboard.forwardTo(dashboard);
    return checks;
  }
}
