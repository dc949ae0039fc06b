// Tracks what a service's work waits for: a dependency that is down, or a part of the config that a copy lacks.
// All copies share the table, so only one probes at a time.
import { keyOf, type Problem, problem, type ServiceName } from '@recado/contracts';
import { DAY_MS, messageOf } from '@recado/text';
import { list, type Sql, type Statement, sql } from '../database/sql.ts';
import type { Log } from '../log.ts';
import { saveProblem } from '../store/problem-history.ts';
import { tableOf } from '../store/tables.ts';
import type { Caller, Dependency } from './dependency.ts';
import { Outage, RetryLater } from './settle.ts';

interface Row {
  id: string;
  kind: Problem['kind'];
  detail: string;
  since: number;
  /** How many callers have failed, each counted once. Its column is `witnesses`. */
  failedCallers: number;
  probeAt: number | null;
  /** The size of the smallest request that met a rate limit, or 0 if a request of any size may fail. */
  size: number;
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
/** A rate limit does not hold back a request below this share of the smallest one that met it. */
const SMALLER = 0.75;
/** By this time, the sweep of every running copy has seen a row. */
const SWEPT_MS = 5_000;

/** A copy renews a row for this long after it saw the failure. By then the dependency is probably no longer used. */
const REMEMBERED_MS = 3_600_000;
const RENEW_MS = 10_000;
/** A row that no copy renews is deleted, such as that of a key which has been replaced. */
const STALE_MS = 3 * RENEW_MS;

/** The `probeAt` of a missing part of the config, which only a copy that has the part can end. */
const NEVER = Number.MAX_SAFE_INTEGER;
/** The delay after which a task is offered to the copies again, while one of them may have what it needs. */
const PASS_ON_MS = 250;

const configId = (part: string): string => keyOf('config', part);

/** Failures have one cause if the dependency answered with the same status, and waiting helps with both or neither. */
const causeOfOutage = ({ id, detail, probeAt }: Row): string =>
  keyOf(id, /\banswered (\w+)/.exec(detail)?.[1] ?? '', String(probeAt === null));

/** Names an app for `provide` and `awaitConfig`. */
export const appPart = (app: string): string => `the app "${app}"`;

export class Outages {
  readonly #table: Statement;
  readonly #lanes: Statement;
  /** The ids of the outages, as of the last sweep or failure, so that a call to a healthy dependency costs no query. */
  #known = new Set<string>();
  /** By id, when this copy last recorded a failure. */
  readonly #failedAt = new Map<string, number>();
  /** The ids of the parts of the config that this copy has. */
  readonly #provided = new Set<string>();
  readonly #providedOf = new Map<string, string[]>();

  constructor(
    private readonly service: ServiceName,
    private readonly db: Sql,
    private readonly log: Log,
    private readonly shortestPauseMs: number,
  ) {
    this.#table = tableOf(service, 'outages');
    this.#lanes = tableOf(service, 'lanes');
  }

  /** Makes a call, or holds it back. If the dependency is away it throws an `Outage`, with the call's error as its cause. */
  async call<T>(
    dependency: Dependency,
    { waitedMs, skipsPause, size = (): number => 0 }: Caller,
    call: () => Promise<T>,
  ): Promise<T> {
    const { kind, credential } = dependency;
    const id = keyOf(kind, dependency.name, ...(credential ? [credential.id] : []));
    const name = credential ? `With ${credential.label}, ${dependency.name}` : dependency.name;
    const isWaiting = waitedMs !== undefined;
    const outage = isWaiting || this.#known.has(id) ? await this.#read(id) : undefined;
    const isPaused =
      outage?.probeAt && !skipsPause && (isWaiting || outage.failedCallers >= FAILURES_BEFORE_PAUSE);
    const isProbe = isPaused && outage.size <= size() / SMALLER;
    if (isProbe && !(await this.#takeProbe(id))) throw new Outage(outage.detail, HELD_BACK_MS, [id]);

    const end = async (): Promise<unknown> =>
      (outage || this.#known.has(id)) && this.#end(id, name, size()).catch(() => {});
    const result = await call().catch(async (error: unknown) => {
      const diagnosis = dependency.diagnose(error);
      if (diagnosis === 'there') await end();
      if (diagnosis === 'there' || !diagnosis) throw error;
      const detail = `${name}: ${messageOf(error)}`;
      const row = { id, kind, detail, since: Date.now(), failedCallers: Number(!isWaiting) };
      if (diagnosis === 'broken')
        return this.#record({ ...row, probeAt: null, size: 0 }).then(() => Promise.reject(error));

      const ageMs = Math.max(waitedMs ?? 0, row.since - (outage?.since ?? row.since));
      const pauseMs = diagnosis.retryAfterMs ?? Math.min(ageMs / 4, LONGEST_PAUSE_MS);
      const delayMs = Math.ceil(Math.max(pauseMs, this.shortestPauseMs));
      const probeAt = row.since + Math.min(delayMs, LONGEST_ASKED_PAUSE_MS);
      await this.#record({
        ...row,
        kind: diagnosis.kind ?? kind,
        probeAt,
        size: diagnosis.isRateLimit ? Math.ceil(size()) : 0,
      });
      // The request itself may be at fault, so the next probe is left to a caller that is held back.
      const givesWay = await this.#isAwaited(id);
      throw Object.assign(new Outage(detail, delayMs + (givesWay ? SWEPT_MS : 0)), { cause: error });
    });
    await end();
    return result;
  }

  /** Makes something that has happened a problem for an hour. It holds no call back. */
  report(kind: Problem['kind'], detail: string): Promise<void> {
    const row = { id: keyOf(kind, detail), kind, detail, since: Date.now() };
    return this.#record({ ...row, failedCallers: 0, probeAt: null, size: 0 });
  }

  /** Ends a problem of `report` before its hour is over. It costs no query unless this copy knows of the problem. */
  async withdraw(kind: Problem['kind'], detail: string): Promise<void> {
    const id = keyOf(kind, detail);
    if (this.#failedAt.delete(id) || this.#known.has(id)) await this.#end(id, `The ${kind}`, 0);
  }

  /** Declares all the parts of an app that this copy has, each by words that can stand in a problem, such as `the app "shop"`. */
  provide(app: string, parts: string[]): void {
    for (const id of this.#providedOf.get(app) ?? []) this.#provided.delete(id);
    const ids = parts.map(configId);
    this.#providedOf.set(app, ids);
    for (const id of ids) this.#provided.add(id);
  }

  provides(part: string): boolean {
    return this.#provided.has(configId(part));
  }

  /**
   * Says whether this copy has the part of the config that a task needs. If not, it throws `RetryLater`, so that the
   * task goes to a copy that has, now or after a deploy. Only when none has and the fact is `patienceMs` old is it false.
   */
  async awaitConfig(
    part: string,
    { fact }: { fact: { receivedAt: number } },
    patienceMs: number = DAY_MS,
  ): Promise<boolean> {
    if (this.provides(part)) return true;
    const id = configId(part);
    const now = Date.now();
    const detail = `The ${this.service} service has work for ${part}, which its config lacks`;
    const { since } = (await this.#read(id)) ?? {};
    if (since === undefined)
      await this.#record({
        id,
        kind: 'queue',
        detail,
        since: now,
        failedCallers: 0,
        probeAt: NEVER,
        size: 0,
      });
    // A copy that has the part deletes the row at each sweep, so an older row means that no such copy runs.
    if (now < (since ?? now) + SWEPT_MS) throw new RetryLater(detail, PASS_ON_MS);
    const leftMs = fact.receivedAt + patienceMs - now;
    if (leftMs > 0) throw new RetryLater(detail, Math.min(leftMs, HELD_BACK_MS), [id]);
    return false;
  }

  #read(id: string): Promise<Row | undefined> {
    return this.db.first(
      sql`select id, kind, detail, since, witnesses as failed_callers, probe_at, size from ${this.#table} where id = ${id}`,
    );
  }

  async #isAwaited(id: string): Promise<boolean> {
    const waiting = sql`select 1 from ${this.#lanes} where waits_for is not null and waits_for like ${`%${id}%`}`;
    return (await this.db.first(sql`${waiting} limit 1`)) !== undefined;
  }

  async #takeProbe(id: string): Promise<boolean> {
    const now = Date.now();
    const due = sql`id = ${id} and probe_at <= ${now}`;
    return (await this.db.run(sql`update ${this.#table} set probe_at = ${now + PROBE_MS} where ${due}`)) > 0;
  }

  /** A failure with a new cause ends the problem that the row stood for, and starts another. */
  async #record(failure: Row): Promise<void> {
    const { failedCallers, ...row } = failure;
    const before = await this.#read(row.id);
    const hasNewCause = before && causeOfOutage(before) !== causeOfOutage(failure);
    if (hasNewCause) await this.#saveEnd(before, row.since);
    if (!this.#known.has(row.id)) this.log.warn({ cause: row.detail }, `the ${row.kind} is failing`);
    this.#known.add(row.id);
    this.#failedAt.set(row.id, row.since);
    await this.db.insert(
      `${this.service}_outages`,
      [{ ...row, witnesses: failedCallers, seenAt: row.since }],
      {
        key: 'id',
        set: sql`kind = ${row.kind}, detail = ${row.detail}, seen_at = ${row.since}, probe_at = ${row.probeAt},
        since = ${hasNewCause ? row.since : sql`${this.#table}.since`},
        witnesses = ${this.#table}.witnesses + ${failedCallers}, size = least(${this.#table}.size, ${row.size})`,
      },
    );
  }

  /** A small request that passes says nothing of the larger ones, unless none of those has come to probe for a while. */
  async #end(id: string, name: string, size: number): Promise<void> {
    const isOver = sql`size <= ${Math.floor(size / SMALLER)} or probe_at < ${Date.now() - PROBE_MS}`;
    const row = await this.#read(id);
    if (!row || !(await this.db.run(sql`delete from ${this.#table} where id = ${id} and (${isOver})`)))
      return;
    this.#known.delete(id);
    this.log.info(`${name} is back`);
    await this.#saveEnd(row, Date.now());
  }

  #saveEnd(row: Row, until: number): Promise<void> {
    const { kind, detail, since } = row;
    const ended = {
      cause: causeOfOutage(row),
      kind,
      detail,
      since,
      until: Math.max(since, until),
      isOver: true,
    };
    return saveProblem(this.db, this.service, ended);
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

  /** Renews the rows that this copy knows to hold, deletes those that are over, and returns the rest. */
  async #current(): Promise<Row[]> {
    const rows = await this.db.all<Row & { seenAt: number }>(
      sql`select id, kind, detail, since, seen_at, probe_at from ${this.#table} order by since`,
    );
    const now = Date.now();
    const renewed: string[] = [];
    const over: string[] = [];
    for (const row of rows) {
      if (this.#provided.has(row.id)) over.push(row.id);
      else if (row.seenAt < now - RENEW_MS && (await this.#stillHolds(row))) renewed.push(row.id);
      else if (row.seenAt < now - STALE_MS) over.push(row.id);
    }
    if (renewed.length > 0)
      await this.db.run(sql`update ${this.#table} set seen_at = ${now} where id in ${list(renewed)}`);
    if (over.length > 0) await this.db.run(sql`delete from ${this.#table} where id in ${list(over)}`);
    for (const row of rows)
      if (over.includes(row.id)) await this.#saveEnd(row, Math.min(now, row.seenAt + STALE_MS));
    return rows.filter(({ id }) => !over.includes(id));
  }

  async #stillHolds({ id, probeAt, since }: Row): Promise<boolean> {
    if (probeAt === NEVER) return this.#isAwaited(id);
    return (this.#failedAt.get(id) ?? 0) >= Math.max(since, Date.now() - REMEMBERED_MS);
  }
}
