// A service whose database is empty, or was restored from a backup, lacks facts that their senders take as received.
// At its start it asks each sender whether that is so, and has those facts replayed.
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Answer,
  OPTIONAL_SERVICES,
  type Problem,
  problem,
  type ServiceName,
  sendersOf,
} from '@recado/contracts';
import pTimeout from 'p-timeout';
import { type Statement, sql } from '../database/sql.ts';
import { every, type Stop } from '../lifecycle.ts';
import { firstIdAt, timeOf } from '../store/envelopes.ts';
import { tableOf } from '../store/tables.ts';
import type { Runtime, ServiceDefinition } from '../work/definition.ts';

/** Facts do not arrive quite in the order of their ids. */
const DISORDER_MS = 5_000;
/** How long a start or a status waits for the senders' answers. Later ones still count. */
const CHECK_MS = 1_000;
const POLL_MS = 250;

interface Row {
  horizon: string;
  emptyAt: number | null;
  rebuildingSince: number | null;
}

export class CatchUp {
  readonly #table: Statement;
  readonly #startedAt = Date.now();
  /** The senders that have not yet said whether this service lacks any of their facts. */
  readonly #unasked: Set<ServiceName>;
  readonly #running = new Map<ServiceName, Promise<unknown>>();
  #asking?: Promise<unknown>;
  readonly #stopping = new AbortController();

  constructor(
    private readonly runtime: Runtime,
    private readonly beyondReplay: ServiceDefinition<ServiceName>['beyondReplay'],
  ) {
    this.#table = tableOf(runtime.service, 'catch_ups');
    this.#unasked = new Set(sendersOf(runtime.service));
  }

  /** Runs before the service receives anything. An unfinished catch-up keeps its row, and so survives a restart. */
  async start(): Promise<Stop> {
    const { service, db, store, timing } = this.runtime;
    // An optional service that has never run has sent nothing, and may never answer.
    for (const sender of OPTIONAL_SERVICES)
      if (this.#unasked.has(sender) && !(await store.outbox.subscribers.hasStarted(sender)))
        this.#unasked.delete(sender);
    // Ingest keeps no inbox row for an outcome, so it goes by the inputs that it has published.
    const newest = await db.first<{ id: string }>(sql`
      select id from ${tableOf(service, service === 'ingest' ? 'outbox' : 'inbox')}
      where id < ${firstIdAt(2 * this.#startedAt)} order by id desc limit 1`);
    const hasOwners = await db.first(sql`select 1 from ${tableOf(service, 'generations')} limit 1`);
    const emptyAt = hasOwners ? null : this.#startedAt;
    const rows = [...this.#unasked].map((sender) => ({ sender, horizon: newest?.id ?? '', emptyAt }));
    await db.insert(`${service}_catch_ups`, rows, { key: 'sender' });
    await this.askSenders();
    const stopAsking = every(timing.sweepMs, () => this.askSenders());
    return async () => {
      this.#stopping.abort();
      await stopAsking();
      await Promise.all(this.#running.values());
    };
  }

  async problems(): Promise<Problem[]> {
    const { service, db } = this.runtime;
    const rows = await db.all<{ sender: string; since: number }>(
      sql`select sender, rebuilding_since as since from ${this.#table} where rebuilding_since is not null order by since`,
    );
    const senders = rows.map(({ sender }) => sender).join(' and ');
    const detail = `The ${service} service started with an empty database, and is being rebuilt from ${senders}`;
    return rows[0] ? [problem('server', detail, rows[0].since)] : [];
  }

  /** Checks with the senders that have not answered yet. */
  async askSenders(): Promise<void> {
    if (this.#unasked.size === 0) return;
    this.#asking ??= Promise.allSettled([...this.#unasked].map((sender) => this.#ask(sender))).finally(() => {
      this.#asking = undefined;
    });
    await pTimeout(this.#asking, { milliseconds: CHECK_MS, message: false });
  }

  async #ask(sender: ServiceName): Promise<void> {
    const { service: receiver, db, bus, log, problems } = this.runtime;
    await bus.ask(`${sender}.ping`, {}, CHECK_MS);
    const row = await db.first<Row>(
      sql`select horizon, empty_at, rebuilding_since from ${this.#table} where sender = ${sender}`,
    );
    if (!row) {
      this.#unasked.delete(sender);
      return;
    }
    const lacks = (after: string, before: number, orTables: boolean): Promise<boolean> =>
      bus.ask(`${sender}.hasDelivered`, { receiver, after, before, orTables });
    const isRebuild =
      row.emptyAt !== null && (row.rebuildingSince !== null || (await lacks('', row.emptyAt, true)));
    const isBehind = isRebuild || (await lacks(row.horizon, this.#startedAt, false));
    if (isRebuild) {
      await db.run(sql`
        update ${this.#table} set rebuilding_since = coalesce(rebuilding_since, ${Date.now()}) where sender = ${sender}`);
      if (this.beyondReplay) problems.set('loss', problem('server', this.beyondReplay.loss, this.#startedAt));
    }
    this.#stopping.signal.throwIfAborted();
    this.#unasked.delete(sender);
    const finishing = (isBehind ? this.#catchUp(sender, row.horizon, isRebuild) : Promise.resolve())
      .then(() => db.run(sql`delete from ${this.#table} where sender = ${sender}`))
      .catch((err: unknown) => {
        log.debug({ err, sender }, 'a catch-up was cut short, and will start again');
        this.#unasked.add(sender);
      });
    this.#running.set(sender, finishing);
  }

  /** Replaying a fact that was not missing is harmless. */
  async #catchUp(sender: ServiceName, horizon: string, isRebuild: boolean): Promise<void> {
    const { service: receiver, db, bus, jobs, log } = this.runtime;
    const { signal } = this.#stopping;
    const since = horizon ? timeOf(horizon) - DISORDER_MS : 0;
    log.info({ sender, since: new Date(since) }, 'asking again for the records that this database may lack');
    if (isRebuild) await jobs.removeCompleted().catch(jobs.failed);
    const except = isRebuild ? this.beyondReplay?.skip : undefined;
    for (let after: string | undefined = ''; after !== undefined; signal.throwIfAborted())
      after = (await bus.ask(`${sender}.replay`, { receiver, since, after, except })).last;
    if (!isRebuild) return;

    let cursor: Answer<'ingest.republish'>['next'];
    do {
      signal.throwIfAborted();
      cursor = (await bus.ask(`${sender}.republish`, { receiver, before: this.#startedAt, cursor })).next;
    } while (cursor);

    const before = Date.now();
    const open = sql`select 1 from ${tableOf(receiver, 'inbox')} where state = 'open' and id < ${firstIdAt(before + 1)} limit 1`;
    while ((await bus.ask(`${sender}.awaitsReceipt`, { receiver, before })) || (await db.first(open)))
      await sleep(POLL_MS, undefined, { signal });
  }
}
