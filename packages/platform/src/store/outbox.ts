// The facts that a service has published, each stored once and kept for replay. The table `unreceived` has a row for
// each subscriber that has not yet sent its receipt.
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Ask,
  decodeJson,
  encodeJson,
  FACTS,
  type FactData,
  type FactName,
  type ServiceName,
  type StoredFact,
  subscribersOf,
  writeFact,
} from '@recado/contracts';
import { batched } from '../batch.ts';
import { MIB, SMALL_BYTES } from '../budget.ts';
import type { Bus } from '../bus/bus.ts';
import type { Envelope } from '../bus/transport.ts';
import type { Database } from '../database/database.ts';
import { list, type Sql, type Statement, sql } from '../database/sql.ts';
import type { Stop } from '../lifecycle.ts';
import type { Log } from '../log.ts';
import { type FactRow, factRow } from './envelopes.ts';
import { Subscribers } from './subscribers.ts';
import { tableOf } from './tables.ts';

/** For a fact whose content is in one of the service's own tables. The outbox then holds only a reference to it. */
export interface ByReference<Name extends FactName, Reference = unknown> {
  toReference(data: FactData<Name>): Reference;
  /** Called when the fact is sent again, or is large and so is fetched. Without a result it is not sent. */
  load(tx: Sql, reference: Reference): Promise<FactData<Name> | undefined>;
}
export type References = { [Name in FactName]?: ByReference<Name> };

/** A large payload is null until it is read on its own. */
type OutboxRow = Omit<FactRow, 'payload'> & { payload: string | null };
type Resent = Pick<FactRow, 'id' | 'seq'>;

const COLUMNS = sql`id, type, version, owner, generation, lane, seq, session, trace`;

/** A page of facts that are sent again ends at either limit. */
const PAGE = 100;
const PAGE_BYTES = 16 * MIB;
/** Receipts are collected for this long and committed together, since nothing waits for them. */
const RECEIPT_PAUSE_MS = 100;

/** The condition that a subscriber has yet to confirm a fact of this lane. */
export const hasUnreceived = (service: ServiceName, lane: Statement): Statement => sql`exists (
  select 1 from ${tableOf(service, 'outbox')} as published, ${pendingReceipts(service)}
    and fact = published.id and published.lane = ${lane})`;

/** SQL to follow `from`: the rows of `unreceived` whose subscriber has started at least once. */
export const pendingReceipts = (service: ServiceName): Statement =>
  sql`${tableOf(service, 'unreceived')} where receiver in (select service from ${tableOf(service, 'subscribers')})`;

/** A large payload is left out, so that no memory is held for a subscriber that is stopped or slow. */
function toEnvelope(fact: FactRow, sender: ServiceName, receiver: ServiceName): Envelope {
  const payloadBytes = Buffer.byteLength(fact.payload);
  return { ...fact, sender, receiver, ...(payloadBytes > SMALL_BYTES && { payload: '', payloadBytes }) };
}

export class Outbox {
  readonly subscribers: Subscribers;
  readonly #facts: Statement;
  readonly #unreceived: Statement;

  constructor(
    private readonly service: ServiceName,
    private readonly db: Database,
    private readonly bus: Bus,
    private readonly log: Log,
    private readonly references: References,
  ) {
    this.subscribers = new Subscribers(service, db, bus);
    this.#facts = tableOf(service, 'outbox');
    this.#unreceived = tableOf(service, 'unreceived');
  }

  /** Stores a fact, and gives an envelope for each subscriber. The caller sends them after it has committed. */
  async add<Name extends FactName>(tx: Sql, name: Name, data: FactData<Name>): Promise<Envelope[]> {
    const { service: sender } = this;
    if (FACTS[name].from !== sender) throw new Error(`The ${sender} service may not publish ${name}`);
    const fact = factRow(name, data);
    const receivers = subscribersOf(name);
    const reference = this.references[name]?.toReference(data);
    const payload = reference ? encodeJson(reference) : fact.payload;
    // A fact that a service sends only to itself is never replayed, so it is deleted once it is received.
    const isDiscarded = receivers.every((receiver) => receiver === sender) || null;
    await tx.insert(`${sender}_outbox`, [{ ...fact, payload, isDiscarded }]);
    const envelopes = receivers.map((receiver) => toEnvelope(fact, sender, receiver));
    await this.#expectReceipts(tx, envelopes);
    return envelopes;
  }

  #expectReceipts(tx: Sql, envelopes: Envelope[]): Promise<void> {
    const now = Date.now();
    const rows = envelopes.map(({ id, receiver }) => ({ fact: id, receiver, createdAt: now, sentAt: now }));
    return tx.insert(`${this.service}_unreceived`, rows, {
      key: 'fact, receiver',
      set: sql`sent_at = ${now}`,
    });
  }

  /** Never fails: the sweep sends again a fact that did not get through. */
  async send(envelope: Envelope): Promise<void> {
    try {
      const hasStarted = this.subscribers.hasStarted(envelope.receiver);
      if (hasStarted === true || (await hasStarted)) await this.bus.transport.publish(envelope);
    } catch (err) {
      this.log.debug({ err, fact: envelope.type }, 'a fact was not published');
    }
  }

  /** Stops keeping these facts for replay. Each is deleted now, or as soon as its subscribers have it. */
  async discard(tx: Sql, which: Statement): Promise<void> {
    await tx.write(sql`update ${this.#facts} set is_discarded = true where ${which}`);
    await this.deleteDiscarded(tx, which);
  }

  deleteDiscarded(db: Sql, which: Statement = sql`true`): Promise<void> {
    return db.write(sql`
      delete from ${this.#facts} where is_discarded = true and ${which}
        and not exists (select 1 from ${pendingReceipts(this.service)} and fact = ${this.#facts}.id)`);
  }

  listenForReceipts(): Stop {
    const record = batched(
      async (receipts: { receiver: ServiceName; ids: string[] }[]) => {
        await this.db.transaction(async (tx) => {
          for (const receiver of new Set(receipts.map((receipt) => receipt.receiver))) {
            const ids = list(
              receipts.flatMap((receipt) => (receipt.receiver === receiver ? receipt.ids : [])),
            );
            await tx.write(
              sql`delete from ${this.#unreceived} where receiver = ${receiver} and fact in ${ids}`,
            );
            await this.deleteDiscarded(tx, sql`id in ${ids}`);
          }
        });
        return [];
      },
      () => sleep(RECEIPT_PAUSE_MS),
    );
    const lost = (err: unknown): void => this.log.debug({ err }, 'a receipt was lost');
    return this.bus.listen('receipts', this.service, (receipt) => void record(receipt).catch(lost), 'outbox');
  }

  /**
   * Resends the unconfirmed facts that were sent before the oldest one still on the bus: they or their receipts were
   * lost. Newer ones may still be queued, so a subscriber that is only stopped or slow gets no duplicates.
   */
  async resendLost(graceMs: number): Promise<void> {
    await this.subscribers.refresh();
    const overdue = await this.db.all<{ receiver: ServiceName }>(sql`
      select distinct receiver from ${pendingReceipts(this.service)} and sent_at < ${Date.now() - graceMs}`);
    for (const { receiver } of overdue) {
      const now = Date.now();
      const oldest = (await this.bus.transport.oldestWaiting(receiver)) ?? now;
      const lost = sql`id in (select fact from (
        select fact from ${this.#unreceived} where receiver = ${receiver} and sent_at < ${Math.min(oldest, now) - graceMs}
        order by sent_at limit ${sql.lit(PAGE)}) as lost)`;
      for (;;) {
        const { length: count } = await this.resend(receiver, lost);
        if (count === 0) break;
        this.log.info({ receiver, count }, 'sent facts again');
      }
    }
  }

  /** Sends one page of facts again, and says which. A receiver that still has one ignores it. */
  async resend(receiver: ServiceName, which: Statement, order: Statement = sql`id`): Promise<Resent[]> {
    const { page, envelopes } = await this.db.transaction(async (tx) => {
      const rows = await tx.all<OutboxRow>(sql`
        select ${COLUMNS}, case when octet_length(payload) <= ${sql.lit(SMALL_BYTES)} then payload end as payload
        from ${this.#facts} where ${which} order by ${order} limit ${sql.lit(PAGE)} for share`);
      const page: Resent[] = [];
      const envelopes: Envelope[] = [];
      let bytes = 0;
      for (const row of rows) {
        if (bytes >= PAGE_BYTES) break;
        const fact = await this.#load(tx, row);
        if (fact) envelopes.push(toEnvelope(fact, this.service, receiver));
        bytes += fact?.payload.length ?? 0;
        page.push({ id: row.id, seq: row.seq });
      }
      await this.#expectReceipts(tx, envelopes);
      return { page, envelopes };
    });
    const sending = envelopes.map((envelope) => this.send(envelope));
    // In one process, a large fact is sent only when its receiver has had room for it, which may take long.
    await Promise.all(sending.filter((_, at) => !envelopes[at]?.payloadBytes));
    return page;
  }

  /** For a receiver that was sent a fact without its payload. */
  async readUnreceived(id: string, receiver: ServiceName): Promise<StoredFact | null> {
    const row = await this.db.first<FactRow>(sql`
      select ${COLUMNS}, payload from ${this.#facts}
      where id = ${id} and exists (select 1 from ${this.#unreceived} where fact = ${id} and receiver = ${receiver})`);
    const fact = row && (await this.#load(this.db, row));
    return fact ? { type: fact.type, version: fact.version, payload: fact.payload } : null;
  }

  /** Sends again a lane's facts with these numbers, and gives the numbers that it found. */
  async resendLane({ receiver, owner, lane, fromSeq, beforeSeq }: Ask<'facts.resend'>): Promise<number[]> {
    const missing = sql`owner = ${owner} and lane = ${lane} and seq >= ${fromSeq} and seq < ${beforeSeq}`;
    return (await this.resend(receiver, missing, sql`seq`)).map(({ seq }) => seq ?? 0);
  }

  async newestId(): Promise<string | undefined> {
    return (await this.db.first<FactRow>(sql`select id from ${this.#facts} order by id desc limit 1`))?.id;
  }

  /** Gives the whole fact. If what it refers to has been deleted, the fact is deleted too. */
  async #load(tx: Sql, row: OutboxRow): Promise<FactRow | undefined> {
    const { payload } =
      row.payload === null
        ? await tx.one<FactRow>(sql`select payload from ${this.#facts} where id = ${row.id}`)
        : { payload: row.payload };
    const name = row.type as FactName;
    const byReference = this.references[name];
    if (!byReference) return { ...row, payload };
    const data = await byReference.load(tx, decodeJson(payload));
    if (!data) await tx.write(sql`delete from ${this.#facts} where id = ${row.id}`);
    return data && { ...row, ...writeFact(name, data) };
  }
}
