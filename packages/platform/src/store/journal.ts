// A profile's records, which are kept longer than facts are. Ingest and memory each hold a copy. The same records give
// the same rows, in whatever order and however often they arrive.
import { decodeJson, encodeJson, type Owner, type ProfileRecord, type ServiceName } from '@recado/contracts';
import { columnTypes, createTable, eachRow } from '../database/schema.ts';
import { type Sql, type Statement, sql } from '../database/sql.ts';
import type { ByReference } from './outbox.ts';
import { type Table, tableOf } from './tables.ts';

type RecordFact = 'profile.learned' | 'profile.recorded';

export class Journal {
  readonly table: Statement;
  readonly declaration: Table;

  /** A deleted record is not sent again. */
  readonly byReference: ByReference<RecordFact, { id: string }> = {
    toReference: ({ id }) => ({ id }),
    load: async (tx, { id }) => {
      const row = await tx.first<{ record: string }>(sql`select record from ${this.table} where id = ${id}`);
      return row && (decodeJson(row.record) as ProfileRecord);
    },
  };

  /** `fact` is the type of fact in which this service publishes records. */
  constructor(
    private readonly service: ServiceName,
    private readonly fact: RecordFact,
  ) {
    this.table = sql.id(`${service}_journal`);
    this.declaration = {
      name: `${service}_journal`,
      key: 'id',
      belongsTo: 'user',
      // A removal holds only hashes, and must go on covering records that arrive late.
      expiry: { age: 'made_at', lane: 'subject', where: sql`removes = false` },
      export: 'in profile',
      republish: { fact, column: 'record', age: 'made_at' },
    };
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

  /** A migration, since release 0.2.0 kept whole records in the outbox, and 0.1.0 could erase a user beside it. */
  async upgrade(db: Sql): Promise<void> {
    const outbox = tableOf(this.service, 'outbox');
    const generations = tableOf(this.service, 'generations');
    await eachRow<{ id: string; payload: string }>(
      db,
      outbox,
      'id',
      sql`type = ${this.fact}`,
      ({ id, payload }) =>
        db.run(
          sql`update ${outbox} set payload = ${encodeJson({ id: JSON.parse(payload).id })} where id = ${id}`,
        ),
    );
    await db.run(sql`
      delete from ${this.table} where generation < (select generation from ${generations} where owner = ${this.table}.owner)`);
  }

  async keep(tx: Sql, item: ProfileRecord): Promise<void> {
    const { id, kind, owner, app, subject, at } = item;
    const removes = 'removes' in item;
    if (at <= (await this.removedAt(tx, owner, subject))) return;
    if (removes)
      await tx.run(
        sql`delete from ${this.table} where owner = ${owner.key} and subject = ${subject} and made_at <= ${at}`,
      );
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
  async read(db: Sql, { key, generation }: Owner, which: Statement = sql`true`): Promise<ProfileRecord[]> {
    const rows = await db.all<{ record: string }>(
      sql`select record from ${this.table} where owner = ${key} and generation = ${generation} and ${which}`,
    );
    const items = rows.map(({ record }) => decodeJson(record) as ProfileRecord);
    return items.sort((a, b) => a.at - b.at || (a.id < b.id ? -1 : 1));
  }
}
