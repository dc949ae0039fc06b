import { setTimeout as sleep } from 'node:timers/promises';
import {
  encodeJson,
  FACTS,
  type FactData,
  type FactName,
  type Route,
  type ServiceName,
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

const RESEND_BATCH = 100;
const RECEIPT_PAUSE_MS = 100;

export const ENVELOPE_COLUMNS: Statement = sql`id, type, version, receiver, owner, generation, lane, seq, session, trace, payload`;

/** Ids begin with their time, so a range of time is a range of the primary key. */
export const firstIdAt = (time: number): string =>
  timeOrderedId({ msecs: Math.max(0, time), seq: 0, random: new Uint8Array(16) });

/** The facts that a service has told. A row is open until its receiver sends a receipt. */
export class Outbox {
  readonly #table: Statement;

  constructor(
    private readonly service: ServiceName,
    private readonly db: Database,
    private readonly bus: Bus,
    private readonly log: Log,
  ) {
    this.#table = sql.id(`${service}_outbox`);
  }

  /** Stores a fact, once for each receiver. The caller sends the envelopes after it has committed. */
  async add<Name extends FactName>(tx: Sql, type: Name, data: FactData<Name>): Promise<Envelope[]> {
    const { version, to, route } = FACTS[type];
    const { owner, lane, seq = null, session = null } = (route as (data: FactData<Name>) => Route)(data);
    const shared = {
      type,
      version,
      owner: owner.key,
      generation: owner.generation,
      lane,
      seq,
      session,
      trace: currentTrace(),
      payload: encodeJson(data),
    };
    const letters = to.map((receiver) => ({ id: timeOrderedId(), receiver, ...shared }));

    const now = Date.now();
    await tx.insert(
      `${this.service}_outbox`,
      letters.map((letter) => ({ ...letter, createdAt: now, sentAt: now })),
    );
    return letters.map((letter) => ({ ...letter, sender: this.service }));
  }

  /** Never fails: a fact that does not get through stays open, and the sweep sends it again. */
  async send(envelope: Envelope): Promise<void> {
    await this.bus.transport.publish(envelope).catch((err: unknown) => {
      this.log.debug({ err, fact: envelope.type }, 'a fact was not published');
    });
  }

  /** Deletes a session's closed facts before their time, so that no replay brings back what has expired. */
  async forget(tx: Sql, owner: string, session: string): Promise<void> {
    await tx.run(sql`
      delete from ${this.#table}
      where owner = ${owner} and session = ${session} and closed_at is not null`);
  }

  closeOnReceipts(): Stop {
    const close = batched<string[]>(async (receipts) => {
      await this.db.run(sql`
        update ${this.#table} set closed_at = ${Date.now()}
        where id in ${list(receipts.flat())} and closed_at is null`);
      // Nobody waits for these commits, so they are made few, and leave the disk to those that somebody does.
      await sleep(RECEIPT_PAUSE_MS);
    });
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
      while ((await this.#resend(receiver, Math.min(oldest, now) - graceMs)) === RESEND_BATCH);
    }
  }

  async #resend(receiver: ServiceName, sentBefore: number): Promise<number> {
    const lost = await this.db.all<Omit<Envelope, 'sender'>>(sql`
      select ${ENVELOPE_COLUMNS} from ${this.#table}
      where id in (select id from (
        select id from ${this.#table}
        where closed_at is null and sent_at < ${sentBefore} and receiver = ${receiver}
        order by sent_at limit ${sql.lit(RESEND_BATCH)}
      ) as oldest)`);
    if (lost.length === 0) return 0;

    this.log.info({ receiver, count: lost.length }, 'sending facts again');
    await this.db.run(
      sql`update ${this.#table} set sent_at = ${Date.now()} where id in ${list(lost.map(({ id }) => id))}`,
    );
    await Promise.all(lost.map((row) => this.bus.transport.publish({ ...row, sender: this.service })));
    return lost.length;
  }
}
