import { setTimeout as sleep } from 'node:timers/promises';
import {
  FACTS,
  type FactData,
  type FactName,
  type Route,
  type ServiceName,
  type StoredFact,
  writeFact,
} from '@recado/contracts';
import { v7 as timeOrderedId } from 'uuid';
import { batched } from '../batch.ts';
import type { Bus } from '../bus/bus.ts';
import type { Envelope } from '../bus/transport.ts';
import type { Database } from '../database/database.ts';
import { list, type Sql, type Statement, sql } from '../database/sql.ts';
import type { Stop } from '../lifecycle.ts';
import type { Log } from '../log.ts';
import { currentTrace } from '../telemetry/traces.ts';
import { tableOf } from './tables.ts';

/** For a fact that is sent again: its payload with what the sender has learnt since, or keeps elsewhere, if anything. */
export type Reviser = (tx: Sql, fact: StoredFact) => Promise<string | undefined>;

const PAGE = 100;
/** Nobody waits for the commits of receipts, so they are made few, and leave the disk to those that somebody does. */
const RECEIPT_PAUSE_MS = 100;

const ENVELOPE_COLUMNS: Statement = sql`id, type, version, receiver, owner, generation, lane, seq, session, trace, payload`;

/** Ids begin with their time, so a range of time is a range of the primary key. */
export const firstIdAt = (time: number): string =>
  timeOrderedId({ msecs: Math.max(0, time), seq: 0, random: new Uint8Array(16) });

export const timeOf = (id: string): number => Number.parseInt(id.replace('-', '').slice(0, 12), 16);

export function addressed<Name extends FactName>(
  name: Name,
  data: FactData<Name>,
): Omit<Envelope, 'id' | 'sender' | 'receiver'> {
  const { owner, lane, seq = null, session = null } = routeOf(name, data);
  const { key, generation } = owner;
  return { ...writeFact(name, data), owner: key, generation, lane, seq, session, trace: currentTrace() };
}

export const routeOf = <Name extends FactName>(name: Name, data: FactData<Name>): Route =>
  (FACTS[name].route as (data: FactData<Name>) => Route)(data);

/** The facts that a service has told. A row is open until its receiver sends a receipt. */
export class Outbox {
  readonly #table: Statement;

  constructor(
    private readonly service: ServiceName,
    private readonly db: Database,
    private readonly bus: Bus,
    private readonly log: Log,
    private readonly revise?: Reviser,
  ) {
    this.#table = tableOf(service, 'outbox');
  }

  /** Stores a fact, once for each receiver. The caller sends the envelopes after it has committed. */
  async add<Name extends FactName>(
    tx: Sql,
    name: Name,
    data: FactData<Name>,
    kept?: FactData<Name>,
  ): Promise<Envelope[]> {
    const shared = addressed(name, data);
    const { payload } = kept ? writeFact(name, kept) : shared;
    const letters = FACTS[name].to.map((receiver) => ({ id: timeOrderedId(), receiver, ...shared }));
    const now = Date.now();
    await tx.insert(
      `${this.service}_outbox`,
      letters.map((letter) => ({ ...letter, payload, createdAt: now, sentAt: now })),
    );
    return letters.map((letter) => ({ ...letter, sender: this.service }));
  }

  /** Never fails: a fact that does not get through stays open, and the sweep sends it again. */
  async send(envelope: Envelope): Promise<void> {
    await this.bus.transport.publish(envelope).catch((err: unknown) => {
      this.log.debug({ err, fact: envelope.type }, 'a fact was not published');
    });
  }

  /** Deletes a session's closed facts before their time, so that no replay brings back what is gone. */
  async forget(tx: Sql, owner: string, session: string): Promise<void> {
    await tx.run(sql`
      delete from ${this.#table} where owner = ${owner} and session = ${session} and closed_at is not null`);
  }

  closeOnReceipts(): Stop {
    const close = batched(
      async (receipts: string[][]) => [
        await this.db.run(sql`
          update ${this.#table} set closed_at = ${Date.now()}
          where id in ${list(receipts.flat())} and closed_at is null`),
      ],
      () => sleep(RECEIPT_PAUSE_MS),
    );
    const hear = (ids: string[]): void =>
      void close(ids).catch((err) => this.log.debug({ err }, 'a receipt was lost'));
    return this.bus.listen('receipts', this.service, hear, 'outbox');
  }

  /**
   * An open fact that was sent before the oldest one still on the bus is no longer there: it or its receipt
   * was lost. So a receiver that is merely stopped or slow is sent nothing twice.
   */
  async resendLost(graceMs: number): Promise<void> {
    const overdue = await this.db.all<{ receiver: ServiceName }>(sql`
      select distinct receiver from ${this.#table} where closed_at is null and sent_at < ${Date.now() - graceMs}`);
    for (const { receiver } of overdue) {
      const now = Date.now();
      const oldest = (await this.bus.transport.oldestWaiting(receiver)) ?? now;
      const lost = sql`closed_at is null and sent_at < ${Math.min(oldest, now) - graceMs} and receiver = ${receiver}`;
      for (let count = PAGE; count === PAGE; ) {
        count = (await this.resend(lost, sql`sent_at`)).length;
        if (count > 0) this.log.info({ receiver, count }, 'sent facts again');
      }
    }
  }

  /** Opens one page of facts again, and sends them. A receiver that still has one ignores it. */
  async resend(which: Statement, order: Statement): Promise<Omit<Envelope, 'sender'>[]> {
    const page = await this.db.transaction(async (tx) => {
      const ids = await tx.all<{ id: string }>(
        sql`select id from ${this.#table} where ${which} order by ${order} limit ${sql.lit(PAGE)}`,
      );
      if (ids.length === 0) return [];
      const inPage = sql`id in ${list(ids.map(({ id }) => id))}`;
      await tx.run(sql`update ${this.#table} set closed_at = null, sent_at = ${Date.now()} where ${inPage}`);
      const facts = await tx.all<Envelope>(
        sql`select ${ENVELOPE_COLUMNS} from ${this.#table} where ${inPage}`,
      );
      for (const fact of facts) fact.payload = (await this.revise?.(tx, fact)) ?? fact.payload;
      return facts.sort((a, b) => (a.id < b.id ? -1 : 1));
    });
    await Promise.all(page.map((fact) => this.send({ ...fact, sender: this.service })));
    return page;
  }
}
