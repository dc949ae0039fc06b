// The facts that a service has received, in lanes. One worker at a time holds a lane, by a lease. Every change first
// locks the lane's row, so a fact that arrives while a worker releases the lane is not missed. A lane's times go by
// the database's clock.
import { describeFact, type ServiceName, type StoredFact, URGENCY, type Urgency } from '@recado/contracts';
import type { Envelope } from '../bus/transport.ts';
import { type Later, list, type Sql, type Statement, sql } from '../database/sql.ts';
import { type FactRow, timeOf } from './envelopes.ts';
import { tableOf } from './tables.ts';

/** The fact whose turn it is in its lane. `subject` is JSON that holds its ids. */
export interface Head extends Pick<Envelope, 'id' | 'type' | 'owner' | 'generation' | 'lane'> {
  subject: string;
  /** Of the most urgent fact that the lane has had since it was last idle. */
  urgency: Urgency;
  /** The lane's place in the backlog, if it has been given one. */
  priority: number | null;
  /** A lease that has run out, and was never released. */
  lease: string | null;
}

/** A fact, as a worker has taken it. */
export interface Claimed extends StoredFact, Pick<Envelope, 'id' | 'lane' | 'seq' | 'trace'> {
  lease: string;
  /** How often it was started since the last checkpoint, including now. */
  attempts: number;
  /** How many of those ended with the death of their process. */
  crashes: number;
  /** The error of the last attempt. Null if there was none, or if the process crashed. */
  error: string | null;
  awaySince: number | null;
  receivedAt: number;
  nextSeq: number;
  /** How much of the lane's delay was left. */
  earlyMs: number;
  /** The lease of the last attempt, if that was never released. */
  lapsedLease: string | null;
  lapsedCommits: number;
  /** The size of the payload. If it is large, the claim leaves `payload` empty. */
  bytes: number;
}

/** Data above this size is loaded only when its task has reserved the memory. */
export const LARGE_BYTES = 256 * 1024;
/** A fact that is older than this when it is received is most likely being replayed. */
const OLD_MS = 30 * 60_000;

const isFree = (db: Sql): Statement => sql`(lease is null or held_until <= ${db.now})`;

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
    const lanes = new Map<
      string,
      { id: string; owner: string; app: string; urgency: number; dueAt: Statement }
    >();
    const rows = facts.map((fact) => {
      const { subject, urgency: own } = describeFact(fact);
      const isOld = fact.type !== 'periodic.due' && timeOf(fact.id) < Date.now() - OLD_MS;
      const urgency = Math.min(isOld ? URGENCY.bulk : own, lanes.get(fact.lane)?.urgency ?? URGENCY.bulk);
      lanes.set(fact.lane, {
        id: fact.lane,
        owner: fact.owner,
        app: subject.app ?? '',
        urgency,
        dueAt: tx.now,
      });
      return { ...fact, subject: JSON.stringify(subject), state: 'open', receivedAt: Date.now() };
    });
    const stored = this.#lanes;
    const urgency = tx.inserted('urgency');
    await tx.insert(
      `${this.service}_lanes`,
      [...lanes.values()].sort((a, b) => (a.id < b.id ? -1 : 1)),
      {
        key: 'id',
        set: sql`app = ${tx.inserted('app')},
          urgency = case when ${stored}.due_at is null then ${urgency} else least(${stored}.urgency, ${urgency}) end,
          due_at = coalesce(${stored}.due_at, ${tx.now})`,
      },
    );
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
      select fact.*, urgency, priority, lease from ${this.#lanes} as lane cross join lateral ${head} as fact
      where lane.id in ${list(lanes)} and ${isFree(db)} order by due_at`);
  }

  /**
   * Takes the lane, if it is free and this fact is its next. The attempt is counted now, so that a crash counts too.
   * A lease that has run out is taken only with `mayTakeOver`.
   */
  async claim(
    tx: Sql,
    { lane, id, lease }: Pick<Claimed, 'lane' | 'id' | 'lease'>,
    { leaseMs, mayTakeOver }: { leaseMs: number; mayTakeOver: boolean },
  ): Promise<Later<Claimed | undefined>> {
    // A claim need not wait for the disk: if the database crashes and loses it, its worker is fenced out.
    if (tx.dialect === 'postgres') await tx.write(sql`set local synchronous_commit = off`);
    const free = sql`id = ${lane} and ${mayTakeOver ? isFree(tx) : sql`lease is null`}`;
    const before = await tx.later<Pick<Claimed, 'earlyMs' | 'lapsedLease' | 'lapsedCommits'>>(sql`
      select held_until - ${tx.now} as early_ms, lease as lapsed_lease, commits as lapsed_commits
      from ${this.#lanes} where ${free} for update`);
    await tx.write(sql`
      update ${this.#lanes} as lane
      set lease = ${lease}, held_until = ${tx.now} + ${leaseMs}, commits = 0, waits_for = null, priority = null
      where ${free} and ${this.#next()} = ${id}`);
    const nextSeq = sql`(select next_seq from ${this.#lanes} as lane where lane.id = ${lane} and lease = ${lease})`;
    const isClaimed = sql`id = ${id} and state = 'open' and ${nextSeq} is not null`;
    await tx.write(sql`update ${this.#inbox} set attempts = attempts + 1 where ${isClaimed}`);
    const facts = await tx.later<Claimed>(sql`
      select id, type, version, lane, seq, trace, attempts, crashes, error, away_since, received_at,
        ${nextSeq} as next_seq, octet_length(payload) as bytes,
        case when octet_length(payload) > ${sql.lit(LARGE_BYTES)} then '' else payload end as payload
      from ${this.#inbox} where ${isClaimed}`);
    return async () => {
      const [fact] = await facts();
      const [free] = await before();
      return fact && { ...fact, ...(free ?? { earlyMs: 0, lapsedLease: null, lapsedCommits: 0 }), lease };
    };
  }

  /** Gives nothing if the fact's owner has been erased since it was claimed. */
  readStored(db: Sql, id: string): Promise<StoredFact | undefined> {
    return db.first(
      sql`select type, version, payload from ${this.#inbox} where id = ${id} and state = 'open'`,
    );
  }

  readState(db: Sql, id: string): Promise<{ state: 'open' | 'done' | 'dead'; error: string } | undefined> {
    return db.first(sql`select state, error from ${this.#inbox} where id = ${id}`);
  }

  /** The facts that wait behind this one, in order. */
  behind(db: Sql, { lane, seq }: Claimed, limit: number): Promise<{ id: string; bytes: number }[]> {
    return db.all(sql`
      select id, octet_length(payload) as bytes from ${this.#inbox}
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

  saveAttempts(tx: Sql, { id, attempts, crashes, error, awaySince }: Claimed): Promise<void> {
    return tx.write(sql`
      update ${this.#inbox} set attempts = ${attempts}, crashes = ${crashes}, error = ${error}, away_since = ${awaySince}
      where id = ${id}`);
  }

  /** Leaves the fact open, and releases the lane. It is delayed for `delayMs`, or until one of `waitsFor` is back. */
  delay(tx: Sql, { lane }: Claimed, delayMs: number, waitsFor: string[]): Promise<void> {
    return tx.write(sql`
      update ${this.#lanes}
      set lease = null, held_until = ${tx.now} + ${Math.ceil(delayMs)}, waits_for = ${waitsFor.join(' ') || null}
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
        due_at = case when ${this.#next(nextSeq)} is not null then greatest(due_at, ${tx.now}) end
      where id = ${lane}`);
    return this.heads(tx, [lane]);
  }

  /** Ends the delay of these lanes, and returns their next facts. A lane that has none is no longer due. */
  async wake(tx: Sql, lanes: string[]): Promise<Later<Head[]>> {
    if (lanes.length === 0) return async () => [];
    const free = sql`id in ${list(lanes)} and ${isFree(tx)}`;
    // Locked first, so that the next statement sees whatever arrived meanwhile.
    await tx.write(sql`select id from ${this.#lanes} where ${free} order by id for update`);
    await tx.write(sql`
      update ${this.#lanes} as lane set held_until = 0, waits_for = null, priority = null,
        due_at = case when ${this.#next()} is not null then coalesce(due_at, ${tx.now}) end
      where ${free}`);
    return this.heads(tx, lanes);
  }

  /** For a dashboard's query: the facts that are open or dead, with `id`, `type`, `owner`, `session`, `lane`, `seq`, `subject`, `received_at`, `state`, `attempts` and `error`. */
  get unfinished(): Statement {
    return sql`(
      select id, type, owner, session, lane, seq, subject, received_at, state, attempts, error from ${this.#inbox}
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

  async rewriteDead(tx: Sql, which: Statement, rewrite: (fact: StoredFact) => StoredFact): Promise<void> {
    for (const { id } of await this.dead(tx, which)) {
      const isStillDead = sql`id = ${id} and state = 'dead'`;
      const fact = await tx.first<StoredFact>(
        sql`select type, version, payload from ${this.#inbox} where ${isStillDead}`,
      );
      if (!fact) continue;
      const { version, payload } = rewrite(fact);
      await tx.run(
        sql`update ${this.#inbox} set version = ${version}, payload = ${payload} where ${isStillDead}`,
      );
    }
  }

  async reopen(tx: Sql, dead: { id: string; lane: string }[]): Promise<void> {
    await tx.run(
      sql`select id from ${this.#lanes} where id in ${list(dead.map(({ lane }) => lane))} order by id for update`,
    );
    await tx.run(sql`
      update ${this.#inbox} set state = 'open', attempts = 0, crashes = 0, error = null, away_since = null, closed_at = null
      where state = 'dead' and id in ${list(dead.map(({ id }) => id))}`);
  }
}
