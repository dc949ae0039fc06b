// The facts that a service has received, in lanes. One worker at a time holds a lane, by a lease. Every change first
// locks the lane's row, so a fact that arrives while a worker releases the lane is not missed.
import { type ServiceName, type StoredFact, subjectOf } from '@recado/contracts';
import type { Envelope } from '../bus/transport.ts';
import { type Later, list, type Sql, type Statement, sql } from '../database/sql.ts';
import type { FactRow } from './envelopes.ts';
import { tableOf } from './tables.ts';

/** The fact whose turn it is in its lane. `subject` is JSON that holds its ids. */
export type Head = Pick<Envelope, 'id' | 'type' | 'owner' | 'generation' | 'lane'> & { subject: string };

/** A fact, as a worker has taken it. */
export interface Claimed extends StoredFact, Pick<Envelope, 'id' | 'lane' | 'seq' | 'trace'> {
  lease: string;
  /** The attempts since the last checkpoint, including this one. */
  attempts: number;
  /** The error of the last attempt. Null if there was none, or if the process crashed. */
  error: string | null;
  awaySince: number | null;
  receivedAt: number;
  nextSeq: number;
  /** When the lane's delay was due to end. */
  heldUntil: number;
}

/** Another worker has the lane now, or its owner was erased. Nothing more may be written. */
export class LeaseLost extends Error {
  override message = 'The lease was lost';
}

const DONE: Statement = sql`state = 'done', payload = '', session = null, subject = null`;

export class Inbox {
  readonly #inbox: Statement;
  readonly #lanes: Statement;

  constructor(private readonly service: ServiceName) {
    this.#inbox = tableOf(service, 'inbox');
    this.#lanes = tableOf(service, 'lanes');
  }

  /** A fact that is already here changes nothing. Returns the work that is ready in these facts' lanes. */
  async add(tx: Sql, facts: FactRow[]): Promise<Later<Head[]>> {
    const now = Date.now();
    const lanes = new Map(facts.map(({ lane, owner }) => [lane, { id: lane, owner, dueAt: now }]));
    await tx.insert(
      `${this.service}_lanes`,
      [...lanes.values()].sort((a, b) => (a.id < b.id ? -1 : 1)),
      { key: 'id', set: sql`due_at = coalesce(${this.#lanes}.due_at, ${now})` },
    );
    const rows = facts.map((fact) => ({
      ...fact,
      subject: JSON.stringify(subjectOf(fact.payload)),
      state: 'open',
      receivedAt: now,
    }));
    await tx.insert(`${this.service}_inbox`, rows, { key: 'id' });
    return this.heads(tx, [...lanes.keys()]);
  }

  /** A subquery for the next fact of the row aliased `lane`. A gap in the numbers blocks the numbered facts after it. */
  #next(nextSeq: Statement = sql`lane.next_seq`, columns: Statement = sql`id`): Statement {
    return sql`(
      select ${columns} from ${this.#inbox}
      where lane = lane.id and state = 'open' and (seq is null or seq <= ${nextSeq})
      order by seq is null, seq, id limit 1)`;
  }

  /** The next fact of each free lane. The join is lateral, since a plain one can keep a plan that scans the whole inbox. */
  async heads(db: Sql, lanes: string[]): Promise<Later<Head[]>> {
    if (lanes.length === 0) return async () => [];
    const head = this.#next(undefined, sql`id, type, owner, generation, lane, subject`);
    return db.later(sql`
      select fact.* from ${this.#lanes} as lane cross join lateral ${head} as fact
      where lane.id in ${list(lanes)} and (lease is null or held_until <= ${Date.now()}) order by due_at`);
  }

  /** Takes the lane, if it is free and this fact is its next. The attempt is counted now, so that a crash counts too. */
  async claim(
    tx: Sql,
    { lane, id, lease }: Pick<Claimed, 'lane' | 'id' | 'lease'>,
    leaseMs: number,
  ): Promise<Later<Claimed | undefined>> {
    const now = Date.now();
    // A claim need not wait for the disk: if the database crashes and loses it, its worker is fenced out.
    if (tx.dialect === 'postgres') await tx.write(sql`set local synchronous_commit = off`);
    const isFree = sql`id = ${lane} and (lease is null or held_until <= ${now})`;
    const before = await tx.later<{ heldUntil: number; lease: string | null }>(
      sql`select held_until, lease from ${this.#lanes} where ${isFree} for update`,
    );
    await tx.write(sql`
      update ${this.#lanes} as lane set lease = ${lease}, held_until = ${now + leaseMs}, waits_for = null
      where ${isFree} and ${this.#next()} = ${id}`);
    const nextSeq = sql`(select next_seq from ${this.#lanes} as lane where lane.id = ${lane} and lease = ${lease})`;
    const isClaimed = sql`id = ${id} and state = 'open' and ${nextSeq} is not null`;
    await tx.write(sql`update ${this.#inbox} set attempts = attempts + 1 where ${isClaimed}`);
    const facts = await tx.later<Claimed>(sql`
      select id, type, version, lane, seq, trace, payload, attempts, error, away_since, received_at, ${nextSeq} as next_seq
      from ${this.#inbox} where ${isClaimed}`);
    return async () => {
      const [[fact], [free]] = [await facts(), await before()];
      // A lease that was never released means that the last attempt crashed, so the stored error is out of date.
      return (
        fact && { ...fact, error: free?.lease ? null : fact.error, heldUntil: free?.heldUntil ?? 0, lease }
      );
    };
  }

  readState(db: Sql, id: string): Promise<{ state: 'open' | 'done' | 'dead'; error: string } | undefined> {
    return db.first(sql`select state, error from ${this.#inbox} where id = ${id}`);
  }

  /** The facts that wait behind this one, in order. */
  behind(db: Sql, { lane, seq }: Claimed, limit: number): Promise<StoredFact[]> {
    return db.all(sql`
      select type, version, payload from ${this.#inbox}
      where lane = ${lane} and state = 'open' and seq > ${seq} and seq <= ${(seq ?? 0) + limit} order by seq`);
  }

  amend(tx: Sql, lane: string, seq: number, { type, version, payload }: StoredFact): Promise<void> {
    return tx.write(sql`
      update ${this.#inbox} set type = ${type}, version = ${version}, payload = ${payload}
      where lane = ${lane} and state = 'open' and seq = ${seq}`);
  }

  /** The highest `seq` that the lane has finished. */
  async doneSeq(db: Sql, lane: string): Promise<number> {
    const row = await db.first<{ nextSeq: number }>(
      sql`select next_seq from ${this.#lanes} where id = ${lane}`,
    );
    return (row?.nextSeq ?? 1) - 1;
  }

  /** Extends the lease, and says whether it was still held. */
  async renew(db: Sql, fact: Claimed, leaseMs: number): Promise<boolean> {
    return (await db.run(this.#renewal(fact, leaseMs))) > 0;
  }

  /** Extends the lease and locks it until the commit, or else fails the transaction. It comes before each write. */
  fence(tx: Sql, fact: Claimed, leaseMs: number): Promise<void> {
    const returning = tx.dialect === 'postgres' ? sql`returning 1` : sql``;
    return tx.require(sql`${this.#renewal(fact, leaseMs)} ${returning}`, LeaseLost);
  }

  #renewal({ lane, lease }: Claimed, leaseMs: number): Statement {
    return sql`update ${this.#lanes} set held_until = ${Date.now() + leaseMs} where id = ${lane} and lease = ${lease}`;
  }

  saveAttempts(tx: Sql, { id, attempts, error, awaySince }: Claimed): Promise<void> {
    return tx.write(sql`
      update ${this.#inbox} set attempts = ${attempts}, error = ${error}, away_since = ${awaySince} where id = ${id}`);
  }

  /** Leaves the fact open, and releases the lane. It is delayed until `until`, or until one of `waitsFor` is back. */
  delay(tx: Sql, { lane }: Claimed, until: number, waitsFor: string[]): Promise<void> {
    return tx.write(sql`
      update ${this.#lanes} set lease = null, held_until = ${until}, waits_for = ${waitsFor.join(' ') || null}
      where id = ${lane}`);
  }

  /**
   * Closes the fact, as a dead letter if there is an error, with any behind it up to `doneSeq`, and frees the lane.
   * Returns the lane's next work.
   */
  async close(
    tx: Sql,
    { id, lane, seq, type }: Claimed,
    doneSeq: number,
    error?: string,
  ): Promise<Later<Head[]>> {
    const result = error === undefined ? DONE : sql`state = 'dead', error = ${error}`;
    const closed =
      seq && doneSeq > seq ? sql`lane = ${lane} and seq between ${seq} and ${doneSeq}` : sql`id = ${id}`;
    // A periodic job's fact has the same id each time that it is found.
    await tx.write(
      type === 'periodic.due' && error === undefined
        ? sql`delete from ${this.#inbox} where id = ${id}`
        : sql`update ${this.#inbox} set ${result}, closed_at = ${Date.now()} where ${closed}`,
    );
    const nextSeq = sql`greatest(lane.next_seq, ${doneSeq + 1})`;
    await tx.write(sql`
      update ${this.#lanes} as lane set lease = null, held_until = 0, next_seq = ${nextSeq},
        due_at = case when ${this.#next(nextSeq)} is not null then greatest(due_at, ${Date.now()}) end
      where id = ${lane}`);
    return this.heads(tx, [lane]);
  }

  /** Ends the delay of these lanes, and returns their next facts. A lane that has none is no longer due. */
  async wake(tx: Sql, lanes: string[]): Promise<Later<Head[]>> {
    if (lanes.length === 0) return async () => [];
    const free = sql`id in ${list(lanes)} and (lease is null or held_until <= ${Date.now()})`;
    // Locked first, so that the next statement sees whatever arrived meanwhile.
    await tx.write(sql`select id from ${this.#lanes} where ${free} order by id for update`);
    await tx.write(sql`
      update ${this.#lanes} as lane set held_until = 0, waits_for = null,
        due_at = case when ${this.#next()} is not null then coalesce(due_at, ${Date.now()}) end
      where ${free}`);
    return this.heads(tx, lanes);
  }

  /** For a dashboard's query: the facts that are open or dead, with `id`, `type`, `lane`, `seq`, `subject`, `received_at`, `state`, `attempts` and `error`. */
  get unfinished(): Statement {
    return sql`(
      select id, type, lane, seq, subject, received_at, state, attempts, error from ${this.#inbox}
      where state in ('open', 'dead')) as unfinished`;
  }

  /** A page of the facts that were received after this one, whatever has become of them. */
  receivedAfter(
    db: Sql,
    id: string,
  ): Promise<Pick<FactRow, 'id' | 'owner' | 'generation' | 'lane' | 'seq'>[]> {
    return db.all(sql`
      select id, owner, generation, lane, seq from ${this.#inbox}
      where id > ${id} and type <> 'periodic.due' order by id limit 1000`);
  }

  dead(db: Sql, which: Statement): Promise<{ id: string; lane: string }[]> {
    return db.all(sql`select id, lane from ${this.#inbox} where state = 'dead' and ${which} order by lane`);
  }

  discardDead(tx: Sql, which: Statement): Promise<void> {
    return tx.write(sql`update ${this.#inbox} set ${DONE}, error = null where state = 'dead' and ${which}`);
  }

  async reopen(tx: Sql, dead: { id: string; lane: string }[]): Promise<void> {
    await tx.run(
      sql`select id from ${this.#lanes} where id in ${list(dead.map(({ lane }) => lane))} order by id for update`,
    );
    await tx.run(sql`
      update ${this.#inbox} set state = 'open', attempts = 0, error = null, away_since = null, closed_at = null
      where state = 'dead' and id in ${list(dead.map(({ id }) => id))}`);
  }

  /** Only for a process that is the sole copy of its service: every lease then belongs to a process that died. */
  async breakLeases(db: Sql): Promise<void> {
    await db.run(sql`update ${this.#lanes} set held_until = 0 where lease is not null`);
  }
}
