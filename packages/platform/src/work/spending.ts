// What an app's model calls cost, and whether its budget allows another. The reports service keeps the sum.
import { randomUUID } from 'node:crypto';
import {
  type Billing,
  CallUsage,
  callCounts,
  type OnUsage,
  type Purpose,
  priced,
  priceOf,
} from '@recado/contracts';
import { monthIn } from '@recado/text';
import type { Apps } from '../apps/registry.ts';
import type { Bus } from '../bus/bus.ts';
import type { Log } from '../log.ts';
import type { Store } from '../store/store.ts';
import { RetryLater } from './settle.ts';

/** The sum is asked for again when it is this old. */
const FRESH_MS = 1_000;
/** The longest that a turn waits for it. */
const ASK_MS = 500;
/** The range of the pause after which work that waits for the budget looks again. */
const SHORTEST_PAUSE_MS = 2_000;
const LONGEST_PAUSE_MS = 300_000;

interface Account {
  month: string;
  /** Tells the app from a deleted one of its name. */
  createdAt: number;
  /** The highest sum that was reported, and what this copy has spent since. It is never more than the truth. */
  spent: number;
  askedAt: number;
  isUnanswered: boolean;
  asking?: Promise<void>;
}

export class Spending {
  readonly #accounts = new Map<string, Account>();

  constructor(
    private readonly apps: Apps,
    private readonly parts: { store: Store; bus: Bus; log: Log },
  ) {}

  /**
   * It may ask another service, so call it outside a transaction. While that service is away, an app that was within its
   * budget stays so, and nothing waits for an answer.
   */
  async isOverBudget(app: string): Promise<boolean> {
    const { budget, timeZone } = this.apps.get(app) ?? {};
    if (!budget) return false;
    const month = monthIn(Date.now(), timeZone);
    const known = this.#accounts.get(app);
    const createdAt = this.apps.createdAt(app);
    const isCurrent = known?.month === month && known.createdAt === createdAt;
    const account = isCurrent ? known : { month, createdAt, spent: 0, askedAt: 0, isUnanswered: false };
    this.#accounts.set(app, account);
    if (account.spent < budget.monthly && Date.now() - account.askedAt >= FRESH_MS) {
      const asking = this.#refresh(app, account);
      if (!account.isUnanswered) await asking;
    }
    return account.spent >= budget.monthly;
  }

  /** For background work. Throws `RetryLater` while the app is over its budget. */
  async awaitBudget(app: string, { fact }: { fact: { receivedAt: number } }): Promise<void> {
    if (!(await this.isOverBudget(app))) return;
    const pauseMs = Math.min(
      Math.max((Date.now() - fact.receivedAt) / 4, SHORTEST_PAUSE_MS),
      LONGEST_PAUSE_MS,
    );
    throw new RetryLater(`The budget of the app "${app}" is spent`, Math.ceil(pauseMs));
  }

  /** For a periodic job. `find` leaves out the work of the apps that it is given, which are over their budgets. */
  async findWithinBudget<Found extends { app?: string }>(
    find: (heldApps: string[]) => Promise<Found[]>,
    heldApps: string[] = [],
  ): Promise<Found[]> {
    const found = await find(heldApps);
    const apps = [...new Set(found.map(({ app }) => app ?? ''))].filter((app) => !heldApps.includes(app));
    const isOver = await Promise.all(apps.map((app) => this.isOverBudget(app)));
    const more = apps.filter((_, at) => isOver[at]);
    return more.length > 0 ? this.findWithinBudget(find, [...heldApps, ...more]) : found;
  }

  /** Counts a cost that this copy has just measured against the budget, before the sum has it. */
  add(app: string, cost = 0): void {
    const account = this.#accounts.get(app);
    if (account && !account.isUnanswered) account.spent += cost;
  }

  /**
   * Gives the callback that measures each call of a model outside a turn's steps. It commits on its own, since the call is
   * paid for whatever becomes of its task. It never fails, so that no result is thrown away. `version` is the one that
   * reports count the call under, and by default both it and `prices` are the live ones.
   */
  meter(
    app: string,
    purpose: Purpose,
    model: string,
    of?: Pick<Billing, 'prices'> & { version?: number },
  ): OnUsage {
    return async (usage) => {
      const { prices, version } = of ?? { ...this.apps.get(app), version: this.apps.liveVersion(app) };
      const { store, log } = this.parts;
      const used = priced(CallUsage.safeParse(usage).data, priceOf(prices, model));
      const id = randomUUID();
      const counts = { models: { [purpose]: { [model]: callCounts(used) } } };
      await store
        .inBatch(id, async (tx) => tx.measure({ id, app, version, at: Date.now(), counts }))
        .then(() => this.add(app, used?.cost))
        .catch((err: unknown) => log.warn({ err, app, model }, 'the cost of a call was not recorded'));
    };
  }

  #refresh(app: string, account: Account): Promise<void> {
    account.asking ??= this.parts.bus
      .ask('spending.read', { app, month: account.month }, ASK_MS)
      .catch(() => undefined)
      .then((sum) => {
        account.spent = Math.max(account.spent, sum ?? 0);
        Object.assign(account, { askedAt: Date.now(), isUnanswered: sum === undefined, asking: undefined });
      });
    return account.asking;
  }
}
