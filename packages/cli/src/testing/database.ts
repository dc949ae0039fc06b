// The test agents of a process share one in-memory Postgres, since starting another takes seconds. One agent uses it
// at a time, and the rows of the others are saved outside it meanwhile.
import { type Database, sql } from '@recado/platform';
import { EmbeddedPostgres } from '@recado/platform/database/pglite';
import { Mutex } from 'async-mutex';
import { serversIn } from '../compose/embedded.ts';
import type { Servers } from '../compose/servers.ts';

/** Each table's rows, as JSON. */
type Rows = { name: string; rows: string }[];

export class SharedDatabase {
  readonly #mutex = new Mutex();
  readonly #kept = new WeakMap<object, Rows>();
  #holder?: object;

  private constructor(
    private readonly servers: Servers,
    private readonly db: Database,
    private readonly tables: string[],
    private readonly empty: Rows,
  ) {}

  /** Each new owner starts with the tables as `prepare` leaves them. */
  static async open(prepare: (servers: Servers) => Promise<unknown>): Promise<SharedDatabase> {
    const postgres = await EmbeddedPostgres.inMemory('migrated');
    const servers = await serversIn(postgres);
    const db = postgres.database();
    await prepare(servers);
    const found = await db.all<{ name: string }>(
      sql`select relid::regclass::text as name from pg_stat_user_tables`,
    );
    const tables = found.map(({ name }) => name);
    return new SharedDatabase(servers, db, tables, await readRows(db, tables));
  }

  lendTo<T>(owner: object, work: (servers: Servers) => Promise<T>): Promise<T> {
    const { servers, db, tables, empty } = this;
    return this.#mutex.runExclusive(async () => {
      if (this.#holder !== owner) {
        if (this.#holder) this.#kept.set(this.#holder, await readRows(db, tables));
        await putRows(db, tables, this.#kept.get(owner) ?? empty);
        this.#holder = owner;
      }
      return work(servers);
    });
  }
}

function readRows(db: Database, tables: string[]): Promise<Rows> {
  const reads = tables.map(
    (name) => `select '${name}' as name, json_agg(one)::text as rows from ${name} as one having count(*) > 0`,
  );
  return db.all(sql.raw(reads.join(' union all ')));
}

function putRows(db: Database, tables: string[], all: Rows): Promise<void> {
  return db.transaction(async (tx) => {
    // Turns off triggers and foreign keys, since the saved rows are already consistent.
    await tx.run(sql`set local session_replication_role = replica`);
    await tx.run(sql.raw(tables.map((name) => `delete from ${name}`).join('; ')));
    for (const { name, rows } of all) {
      const table = sql.raw(name);
      await tx.run(
        sql`insert into ${table} select * from json_populate_recordset(null::${table}, ${rows}::text::json)`,
      );
    }
  });
}
