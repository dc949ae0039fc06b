// Tracks which of a service's dependencies are down. All copies share the table, so only one probes at a time.
import { keyOf, type Problem, problem, type ServiceName } from '@recado/contracts';
import { messageOf } from '@recado/text';
import { type Sql, type Statement, sql } from '../database/sql.ts';
import type { Log } from '../log.ts';
import { tableOf } from '../store/tables.ts';
import { Outage } from './settle.ts';

export interface Dependency {
  kind: Problem['kind'];
  name: string;
  /** Classifies an error: a temporary outage (an object), a lasting fault, a dependency that is up, or undefined if unsure. */
  diagnose(error: unknown): { retryAfterMs?: number } | 'broken' | 'there' | undefined;
}

/** Usually a task. `waitedMs` is how long it has waited for an outage. With `skipsPause`, its call is never held back. */
export interface Caller {
  waitedMs?: number;
  skipsPause?: boolean;
}

interface Row {
  id: string;
  kind: Problem['kind'];
  detail: string;
  since: number;
  /** How many callers have failed, each counted once. Its column is `witnesses`. */
  failedCallers: number;
  probeAt: number | null;
}

/** One or two failures may be caused by those requests themselves, so calls are paused only after three. */
const FAILURES_BEFORE_PAUSE = 3;
const LONGEST_PAUSE_MS = 5_000;
/** Even if the dependency asks one caller to wait longer, others may probe it after this. */
const LONGEST_ASKED_PAUSE_MS = 60_000;
/** While a probe has not answered, no other is sent for this long. */
const PROBE_MS = 10_000;
/** The delay of a call that is held back. It is only a fallback: the sweep normally wakes the lane sooner. */
const HELD_BACK_MS = 5 * 60_000;
/** An outage is deleted when no call has failed for this long, since its dependency is probably no longer used. */
const STALE_MS = 3_600_000;

export class Outages {
  readonly #table: Statement;
  /** The ids of the outages, as of the last sweep or failure, so that a call to a healthy dependency costs no query. */
  #known = new Set<string>();

  constructor(
    private readonly service: ServiceName,
    private readonly db: Sql,
    private readonly log: Log,
    private readonly shortestPauseMs: number,
  ) {
    this.#table = tableOf(service, 'outages');
  }

  /** Makes a call, or holds it back. If the dependency is away it throws an `Outage`, with the call's error as its cause. */
  async call<T>(
    dependency: Dependency,
    { waitedMs, skipsPause }: Caller,
    call: () => Promise<T>,
  ): Promise<T> {
    const id = keyOf(dependency.kind, dependency.name);
    const isWaiting = waitedMs !== undefined;
    const outage = isWaiting || this.#known.has(id) ? await this.#read(id) : undefined;
    const needsProbe =
      outage?.probeAt && !skipsPause && (isWaiting || outage.failedCallers >= FAILURES_BEFORE_PAUSE);
    if (needsProbe && !(await this.#takeProbe(id))) throw new Outage(outage.detail, HELD_BACK_MS, [id]);

    const end = async (): Promise<unknown> =>
      (outage || this.#known.has(id)) && this.#end(id, dependency).catch(() => {});
    const result = await call().catch(async (error: unknown) => {
      const diagnosis = dependency.diagnose(error);
      if (diagnosis === 'there') await end();
      if (diagnosis === 'there' || !diagnosis) throw error;
      const detail = `${dependency.name}: ${messageOf(error)}`;
      const row = { id, kind: dependency.kind, detail, since: Date.now(), failedCallers: Number(!isWaiting) };
      if (diagnosis === 'broken')
        return this.#record({ ...row, probeAt: null }).then(() => Promise.reject(error));

      const ageMs = Math.max(waitedMs ?? 0, row.since - (outage?.since ?? row.since));
      const pauseMs = diagnosis.retryAfterMs ?? Math.min(ageMs / 4, LONGEST_PAUSE_MS);
      const delayMs = Math.ceil(Math.max(pauseMs, this.shortestPauseMs));
      await this.#record({ ...row, probeAt: row.since + Math.min(delayMs, LONGEST_ASKED_PAUSE_MS) });
      throw Object.assign(new Outage(detail, delayMs), { cause: error });
    });
    await end();
    return result;
  }

  #read(id: string): Promise<Row | undefined> {
    return this.db.first(
      sql`select detail, since, witnesses as failed_callers, probe_at from ${this.#table} where id = ${id}`,
    );
  }

  async #takeProbe(id: string): Promise<boolean> {
    const now = Date.now();
    const due = sql`id = ${id} and probe_at <= ${now}`;
    return (await this.db.run(sql`update ${this.#table} set probe_at = ${now + PROBE_MS} where ${due}`)) > 0;
  }

  async #record({ failedCallers, ...row }: Row): Promise<void> {
    if (!this.#known.has(row.id)) this.log.warn({ cause: row.detail }, `a ${row.kind} is failing`);
    this.#known.add(row.id);
    await this.db.insert(
      `${this.service}_outages`,
      [{ ...row, witnesses: failedCallers, seenAt: row.since }],
      {
        key: 'id',
        set: sql`detail = ${row.detail}, seen_at = ${row.since}, probe_at = ${row.probeAt},
        witnesses = ${this.#table}.witnesses + ${failedCallers}`,
      },
    );
  }

  async #end(id: string, { name }: Dependency): Promise<void> {
    this.#known.delete(id);
    if (await this.db.run(sql`delete from ${this.#table} where id = ${id}`)) this.log.info(`${name} is back`);
  }

  /** When each dependency may next be probed. Lasting faults hold no calls back, and are left out. */
  async probeTimes(): Promise<Map<string, number>> {
    const rows = await this.#current();
    this.#known = new Set(rows.map(({ id }) => id));
    return new Map(rows.flatMap(({ id, probeAt }) => (probeAt === null ? [] : [[id, probeAt]])));
  }

  async problems(): Promise<Problem[]> {
    return (await this.#current()).map(({ kind, detail, since }) => problem(kind, detail, since));
  }

  async #current(): Promise<Row[]> {
    const rows = await this.db.all<Row & { seenAt: number }>(
      sql`select id, kind, detail, since, seen_at, probe_at from ${this.#table} order by since`,
    );
    const stale = Date.now() - STALE_MS;
    if (rows.some(({ seenAt }) => seenAt < stale))
      await this.db.run(sql`delete from ${this.#table} where seen_at < ${stale}`);
    return rows.filter(({ seenAt }) => seenAt >= stale);
  }
}
