// Which of a service's dependencies are away. All its copies share the table, so one probe at a time finds out.
import { keyOf, type Problem, problem, type ServiceName } from '@recado/contracts';
import { messageOf } from '@recado/text';
import { type Sql, type Statement, sql } from '../database/sql.ts';
import type { Log } from '../log.ts';
import { tableOf } from '../store/tables.ts';
import { Outage } from './settle.ts';

export interface Dependency {
  kind: Problem['kind'];
  name: string;
  /** What a failed call shows: that it is away for now, that waiting will not help, that it is there, or nothing. */
  diagnose(error: unknown): { retryAfterMs?: number } | 'broken' | 'there' | undefined;
}

/** Whoever makes the call, as a task tells of itself. One that is hurried is never held back. */
export interface Caller {
  waitedMs?: number;
  isHurried?: boolean;
}

interface Row {
  id: string;
  kind: Problem['kind'];
  detail: string;
  since: number;
  witnesses: number;
  probeAt: number | null;
}

/** Fewer may be conversations that the dependency cannot stomach, and they must hold back nobody else. */
const WITNESSES = 3;
const LONGEST_PAUSE_MS = 5_000;
/** However long one caller was told to wait, the others probe after this. */
const LONGEST_ASKED_PAUSE_MS = 60_000;
/** A probe that hangs has the dependency to itself for this long. */
const PROBE_MS = 10_000;
/** The sweep wakes work that is held back. This is in case it does not. */
const HELD_BACK_MS = 5 * 60_000;
/** An outage that no call has met for this long is of a dependency that is no longer used. */
const STALE_MS = 3_600_000;

export class Outages {
  readonly #table: Statement;
  /** As of the last sweep or failure, so that a call to a healthy dependency costs no query. */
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
  async call<T>(dependency: Dependency, { waitedMs, isHurried }: Caller, call: () => Promise<T>): Promise<T> {
    const id = keyOf(dependency.kind, dependency.name);
    const isWaiting = waitedMs !== undefined;
    const outage = isWaiting || this.#known.has(id) ? await this.#read(id) : undefined;
    const needsProbe = outage?.probeAt && !isHurried && (isWaiting || outage.witnesses >= WITNESSES);
    if (needsProbe && !(await this.#takeProbe(id))) throw new Outage(outage.detail, HELD_BACK_MS, [id]);

    const end = async (): Promise<unknown> =>
      (outage || this.#known.has(id)) && this.#end(id, dependency).catch(() => {});
    const result = await call().catch(async (error: unknown) => {
      const diagnosis = dependency.diagnose(error);
      if (diagnosis === 'there') await end();
      if (diagnosis === 'there' || !diagnosis) throw error;
      const detail = `${dependency.name}: ${messageOf(error)}`;
      const row = { id, kind: dependency.kind, detail, since: Date.now(), witnesses: Number(!isWaiting) };
      if (diagnosis === 'broken')
        return this.#note({ ...row, probeAt: null }).then(() => Promise.reject(error));

      const ageMs = Math.max(waitedMs ?? 0, row.since - (outage?.since ?? row.since));
      const pauseMs = diagnosis.retryAfterMs ?? Math.min(ageMs / 4, LONGEST_PAUSE_MS);
      const delayMs = Math.ceil(Math.max(pauseMs, this.shortestPauseMs));
      await this.#note({ ...row, probeAt: row.since + Math.min(delayMs, LONGEST_ASKED_PAUSE_MS) });
      throw Object.assign(new Outage(detail, delayMs), { cause: error });
    });
    await end();
    return result;
  }

  #read(id: string): Promise<Row | undefined> {
    return this.db.first(sql`select detail, since, witnesses, probe_at from ${this.#table} where id = ${id}`);
  }

  async #takeProbe(id: string): Promise<boolean> {
    const now = Date.now();
    const due = sql`id = ${id} and probe_at <= ${now}`;
    return (await this.db.run(sql`update ${this.#table} set probe_at = ${now + PROBE_MS} where ${due}`)) > 0;
  }

  async #note(row: Row): Promise<void> {
    if (!this.#known.has(row.id)) this.log.warn({ cause: row.detail }, `a ${row.kind} is failing`);
    this.#known.add(row.id);
    await this.db.insert(`${this.service}_outages`, [{ ...row, seenAt: row.since }], {
      key: 'id',
      set: sql`detail = ${row.detail}, seen_at = ${row.since}, probe_at = ${row.probeAt},
        witnesses = ${this.#table}.witnesses + ${row.witnesses}`,
    });
  }

  async #end(id: string, { name }: Dependency): Promise<void> {
    this.#known.delete(id);
    if (await this.db.run(sql`delete from ${this.#table} where id = ${id}`)) this.log.info(`${name} is back`);
  }

  /** By dependency: when it may be probed. Those that hold nothing back are missing. */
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
