import { existsSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { setImmediate as nextTurnOfEventLoop } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { PGlite, type Results, types } from '@electric-sql/pglite';
import { vector } from '@electric-sql/pglite-pgvector';
import { Mutex } from 'async-mutex';
import { Database } from './database.ts';
import { PgliteStatements } from './pglite-statements.ts';

interface PgliteConnection {
  query(text: string, values?: readonly unknown[]): Promise<Results>;
  release(): void;
}

// By default V8 optimises much of Postgres that only a start uses, which costs a third of that start's CPU time.
setFlagsFromString('--wasm-tiering-budget=300000000');

/** The databases that the build has made. `migrated` has every service's tables, and is for tests only. */
type Archive = 'empty' | 'migrated';

/** Where they are, from the bundle and from this source. Without one PGlite runs initdb. */
const ARCHIVE_FOLDERS = ['.', '../../../../dist'];

/** Postgres inside the process. It has one connection, which every service and queue borrows in turn. */
export class EmbeddedPostgres {
  readonly #mutex = new Mutex();
  readonly #statements: PgliteStatements;

  private constructor(readonly pglite: PGlite) {
    this.#statements = new PgliteStatements(pglite);
  }

  static async open(folder: string): Promise<EmbeddedPostgres> {
    return EmbeddedPostgres.#tuned(await openOrCreate(folder));
  }

  static async inMemory(archive: Archive = 'empty'): Promise<EmbeddedPostgres> {
    return EmbeddedPostgres.#tuned(await create(archive));
  }

  static async #tuned(pglite: PGlite): Promise<EmbeddedPostgres> {
    // Its pages come from the system's cache, where reading at random costs little more than reading in order.
    await pglite.exec('set random_page_cost = 1.1');
    return new EmbeddedPostgres(pglite);
  }

  /** The caller chooses `parseInt8`: Recado wants numbers, and BullMQ text. */
  async borrow(parseInt8: (text: string) => unknown): Promise<PgliteConnection> {
    // PGlite never waits for I/O, so a busy one would otherwise starve sockets and timers.
    await nextTurnOfEventLoop();
    const release = await this.#mutex.acquire();
    const parsers = { [types.INT8]: parseInt8 };
    return { release, query: (text, values = []) => this.#statements.run(text, values, parsers) };
  }

  database(): Database {
    return new Database({ name: 'postgres', connect: () => this.borrow(Number), close: async () => {} });
  }

  close(): Promise<void> {
    return this.#mutex.runExclusive(() => this.pglite.close());
  }
}

/** A marker file exists until the database is complete, so that one left half-made by a crash is created again. */
async function openOrCreate(folder: string): Promise<PGlite> {
  const mark = `${folder}.unfinished`;
  if (existsSync(folder) && !existsSync(mark)) return PGlite.create(folder, { extensions: { vector } });
  await writeFile(mark, '');
  await rm(folder, { recursive: true, force: true });
  const pglite = await create('empty', folder);
  await rm(mark);
  return pglite;
}

async function create(name: Archive, dataDir?: string): Promise<PGlite> {
  const archive = ARCHIVE_FOLDERS.map(
    (folder) => new URL(`${folder}/${name}-postgres.tgz`, import.meta.url),
  ).find(existsSync);
  const loadDataDir = archive && new Blob([await readFile(archive)], { type: 'application/gzip' });
  // The timer that reports on a recovery would never stop, and keep the process alive.
  const startParams = [...PGlite.defaultStartParams, '-c', 'log_startup_progress_interval=0'];
  return PGlite.create({ dataDir, loadDataDir, startParams, extensions: { vector } });
}
