// The facts that a service has received, in lanes. One worker at a time holds a lane, by a lease.
// Every change to a lane's work first locks the lane's row, so no arrival slips past a worker that is leaving.
import { randomUUID } from 'node:crypto';
import type { ServiceName } from '@recado/contracts';
import type { Envelope } from '../bus/transport.ts';
import { type Sql, type Statement, sql } from '../database/sql.ts';

export interface InboxRow
  extends Pick<Envelope, 'id' | 'type' | 'version' | 'lane' | 'seq' | 'session' | 'trace' | 'payload'> {
  attempts: number;
  /** What went wrong in the last attempt that lived to say so. */
  error: string | null;
}

export interface Claim extends InboxRow {
  lease: string;
}

/** Another worker has the lane now, or its owner was erased. Nothing more may be written. */
export class LeaseLost extends Error {}

export class Inbox {
  readonly #inbox: Statement;
  readonly #lanes: Statement;

  constructor(private readonly service: ServiceName) {
    this.#inbox = sql.id(`${service}_inbox`);
    this.#lanes = sql.id(`${service}_lanes`);
  }

  /** A fact that is already here changes nothing. */
  async add(tx: Sql, envelopes: Envelope[]): Promise<void> {
    const now = Date.now();
    const lanes = new Map(envelopes.map(({ lane, owner }) => [lane, { id: lane, owner, dueAt: now }]));
    await tx.insert(
      `${this.service}_lanes`,
      [...lanes.values()].sort((a, b) => (a.id < b.id ? -1 : 1)),
      { key: 'id', set: sql`due_at = coalesce(${this.#lanes}.due_at, ${now})` },
    );
    await tx.insert(
      `${this.service}_inbox`,
      envelopes.map(({ sender: _sender, receiver: _receiver, ...fact }) => ({
        ...fact,
        state: 'open',
        receivedAt: now,
      })),
      { key: 'id' },
    );
  }

  /** Takes the lane and its next fact. The attempt is counted now, so that a crash counts too. */
  async claim(tx: Sql, lane: string, leaseMs: number): Promise<Claim | undefined> {
    const [lease, now] = [randomUUID(), Date.now()];
    // A claim need not wait for the disk: if the database crashes and loses it, its worker is fenced out.
    if (tx.dialect === 'postgres') await tx.write(sql`set local synchronous_commit = off`);
    const [taken, row] = await Promise.all([
      tx.run(sql`
        update ${this.#lanes} set lease = ${lease}, held_until = ${now + leaseMs}
        where id = ${lane} and due_at is not null and held_until <= ${now}`),
      tx.first<InboxRow>(sql`
        select id, type, version, lane, seq, session, trace, payload, attempts, error from ${this.#inbox}
        where id = (select id from ${this.#runnable(lane)} order by coalesce(seq, 0), id limit 1)`),
    ]);
    if (taken === 0) return undefined;
    if (!row) return void (await this.#release(tx, lane, false));

    await tx.write(sql`update ${this.#inbox} set attempts = attempts + 1 where id = ${row.id}`);
    return { ...row, attempts: row.attempts + 1, lease };
  }

  /** Open facts whose turn it is, once `doneSeq` is done. A gap in the order holds back everything behind it. */
  #runnable(lane: string, doneSeq = 0): Statement {
    const nextSeq = sql`(select greatest(next_seq, ${doneSeq + 1}) from ${this.#lanes} where id = ${lane})`;
    return sql`${this.#inbox} where lane = ${lane} and state = 'open' and (seq is null or seq <= ${nextSeq})`;
  }

  /** Extends the lease, and in a transaction locks it until the commit. This is the fence before each write. */
  async renew(tx: Sql, claim: Claim, leaseMs: number): Promise<void> {
    const held = await tx.run(sql`
      update ${this.#lanes} set held_until = ${Date.now() + leaseMs}
      where id = ${claim.lane} and lease = ${claim.lease}`);
    if (held === 0) throw new LeaseLost('The lease was lost');
  }

  /** Closes the fact, as a dead letter if there is an error, and frees the lane. True if more work waits. */
  async close(tx: Sql, claim: Claim, error?: string): Promise<boolean> {
    const result =
      error === undefined
        ? sql`state = 'done', payload = '', session = null`
        : sql`state = 'dead', error = ${error}`;
    const doneSeq = claim.seq ?? 0;
    await tx.write(
      sql`update ${this.#inbox} set ${result}, closed_at = ${Date.now()} where id = ${claim.id}`,
    );
    const more =
      (await tx.first(sql`select id from ${this.#runnable(claim.lane, doneSeq)} limit 1`)) !== undefined;
    await this.#release(tx, claim.lane, more, doneSeq);
    return more;
  }

  #release(tx: Sql, lane: string, more: boolean, doneSeq = 0): Promise<void> {
    return tx.write(sql`
      update ${this.#lanes} set
        lease = null, held_until = 0, due_at = ${more ? Date.now() : null}, next_seq = greatest(next_seq, ${doneSeq + 1})
      where id = ${lane}`);
  }

  /** Leaves the fact open, and keeps every worker off the lane for a while. */
  async postpone(
    tx: Sql,
    claim: Claim,
    retry: { at: number; error: string; counts: boolean },
  ): Promise<void> {
    await tx.run(sql`
      update ${this.#inbox} set error = ${retry.error}, attempts = ${claim.attempts - (retry.counts ? 0 : 1)}
      where id = ${claim.id}`);
    await tx.run(
      sql`update ${this.#lanes} set lease = null, held_until = ${retry.at} where id = ${claim.lane}`,
    );
  }

  /** Ends the lane's wait for a retry, if it is in one. */
  async hurry(tx: Sql, lane: string): Promise<void> {
    await tx.run(sql`update ${this.#lanes} set held_until = 0 where id = ${lane} and lease is null`);
  }

  /** Lanes with work that nobody holds, longest waiting first. */
  neglected(db: Sql, graceMs: number, limit: number): Promise<{ id: string; lease: string | null }[]> {
    const now = Date.now();
    return db.all(sql`
      select id, lease from ${this.#lanes}
      where due_at <= ${now - graceMs} and held_until <= ${now} order by due_at limit ${sql.lit(limit)}`);
  }

  /** For a process that knows that it is alone: every lease belongs to one that died. */
  async breakLeases(db: Sql): Promise<void> {
    await db.run(sql`update ${this.#lanes} set held_until = 0 where lease is not null`);
  }
}
