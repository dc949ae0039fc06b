// Records that are kept beyond the reach of replay. Two services may each hold a copy: the same records leave the
// same rows, in whatever order and however often they come.
import { decodeJson, encodeJson, type FactName, type Owner, type ServiceName } from '@recado/contracts';
import { columnTypes, createTable } from '../database/schema.ts';
import { type Sql, type Statement, sql } from '../database/sql.ts';
import { expiryOf, type Found, findExpired, type PeriodicJob, type Retention } from './periodic.ts';
import { tableOf } from './tables.ts';

interface JournalRecord {
  id: string;
  kind: string;
  owner: Owner;
  app: string;
  /** A key. It is also the lane of the facts that carry the record. */
  subject: string;
  at: number;
  /** It deletes its subject's records up to its own time, those that come late too, and it never expires. */
  removes?: true;
}

const AUDIT_EVERY_MS = 10 * 60_000;

export class Journal<Item extends JournalRecord> {
  readonly table: Statement;

  /** `fact` is that in which this service tells records, whose copies for replay go when the record does. */
  constructor(
    private readonly service: ServiceName,
    private readonly fact: FactName,
  ) {
    this.table = tableOf(service, 'journal');
  }

  create(db: Sql): Promise<void> {
    const { key, id, text } = columnTypes(db);
    return createTable(
      db,
      `${this.service}_journal`,
      `id ${key} primary key,
      kind ${key} not null,
      owner ${key} not null,
      generation bigint not null,
      app ${id} not null,
      subject ${key} not null,
      made_at bigint not null,
      removes boolean not null,
      record ${text} not null`,
      { by_owner: 'owner, subject', by_age: 'app, removes, made_at' },
    );
  }

  async keep(tx: Sql, item: Item): Promise<void> {
    const { id, kind, owner, app, subject, at, removes = false } = item;
    if (at <= (await this.removedAt(tx, owner, subject))) return;
    if (removes) await this.#delete(tx, owner.key, subject, at);
    const row = {
      id,
      kind,
      owner: owner.key,
      generation: owner.generation,
      app,
      subject,
      madeAt: at,
      removes,
    };
    await tx.insert(`${this.service}_journal`, [{ ...row, record: encodeJson(item) }], { key: 'id' });
  }

  /** When the subject was last removed, or minus infinity. */
  async removedAt(db: Sql, owner: Owner, subject: string): Promise<number> {
    const removals = await this.read(db, owner, sql`subject = ${subject} and removes`);
    return removals.at(-1)?.at ?? Number.NEGATIVE_INFINITY;
  }

  /** Oldest first. */
  async read(db: Sql, { key, generation }: Owner, which: Statement = sql`true`): Promise<Item[]> {
    const rows = await db.all<{ record: string }>(
      sql`select record from ${this.table} where owner = ${key} and generation = ${generation} and ${which}`,
    );
    const items = rows.map(({ record }) => decodeJson(record) as Item);
    return items.sort((a, b) => a.at - b.at || (a.id < b.id ? -1 : 1));
  }

  async erase(tx: Sql, owner: string): Promise<void> {
    await tx.run(sql`delete from ${this.table} where owner = ${owner}`);
  }

  /** Deletes records that have expired, and those of a user who was erased by a copy of a release with no journal. */
  tidy(db: Sql, retention: Retention): PeriodicJob {
    const { table } = this;
    const lane = sql`${table}.subject`;
    const isErased = sql`generation < (
      select generation from ${tableOf(this.service, 'generations')} as present where present.owner = ${table}.owner)`;
    let auditAt = 0;
    return {
      async find(notYetFound) {
        const lanes = (which: Statement): Statement =>
          sql`select distinct owner, subject as lane from ${table} where ${which} and ${notYetFound(lane)}`;
        const erased = Date.now() < auditAt ? undefined : await db.all<Found>(lanes(isErased));
        if (erased?.length === 0) auditAt = Date.now() + AUDIT_EVERY_MS;
        const expired = await findExpired(db, retention, (app, before) =>
          lanes(sql`app = ${app} and removes = false and made_at < ${before}`),
        );
        return [...expired, ...(erased ?? [])];
      },
      run: (task) =>
        task.complete(async (tx) => {
          const { app, owner, lane } = task.data;
          await tx.run(
            sql`delete from ${table} where owner = ${owner.key} and generation < ${owner.generation}`,
          );
          await this.#delete(tx, owner.key, lane, expiryOf(retention, app), sql`removes = false`);
        }),
    };
  }

  async #delete(tx: Sql, owner: string, subject: string, upTo: number, which = sql`true`): Promise<void> {
    const old = sql`owner = ${owner} and subject = ${subject} and made_at <= ${upTo} and ${which}`;
    await tx.run(sql`
      delete from ${tableOf(this.service, 'outbox')}
      where owner = ${owner} and lane = ${subject} and type = ${this.fact} and exists (
        select 1 from ${this.table} where ${old} and position(${this.table}.id in payload) > 0)`);
    await tx.run(sql`delete from ${this.table} where ${old}`);
  }
}
