import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { setImmediate as nextTurnOfEventLoop } from 'node:timers/promises';
import { PGlite, type Results, types } from '@electric-sql/pglite';
import { vector } from '@electric-sql/pglite-pgvector';
import { Mutex } from 'async-mutex';
import { Database } from './database.ts';

export interface PgliteConnection {
  query(text: string, values?: readonly unknown[]): Promise<Results>;
  release(): void;
}

/** PGlite passes bytes on as they are, but encodes a string slowly: it took a tenth of an import. */
const asBytes = (text: unknown): string => Buffer.from(String(text)) as unknown as string;

/** Postgres inside the process. It has one connection, which every service and queue borrows in turn. */
export class EmbeddedPostgres {
  readonly #mutex = new Mutex();

  private constructor(readonly pglite: PGlite) {}

  static async open(folder: string): Promise<EmbeddedPostgres> {
    if (!existsSync(folder)) await create(folder);
    const pglite = await PGlite.create(folder, { extensions: { vector } });
    // Its pages come from the system's cache, where reading at random costs little more than reading in order.
    await pglite.exec('set random_page_cost = 1.1');
    return new EmbeddedPostgres(pglite);
  }

  /** `parseInt8` is for the borrower to choose: Recado wants numbers, and BullMQ text. */
  async borrow(parseInt8: (text: string) => unknown): Promise<PgliteConnection> {
    // PGlite never waits for I/O, so a busy one would otherwise starve sockets and timers.
    await nextTurnOfEventLoop();
    const release = await this.#mutex.acquire();
    const options = { parsers: { [types.INT8]: parseInt8 }, serializers: { [types.TEXT]: asBytes } };
    return {
      release,
      // Only `exec` takes several statements at once, as migrations need.
      query: async (text, values = []) =>
        values.length > 0
          ? this.pglite.query(text, [...values], options)
          : ((await this.pglite.exec(text, options)).at(-1) ?? { rows: [], fields: [] }),
    };
  }

  database(): Database {
    return new Database({ name: 'postgres', connect: () => this.borrow(Number), close: async () => {} });
  }

  close(): Promise<void> {
    return this.#mutex.runExclusive(() => this.pglite.close());
  }
}

/** Built beside its place and then renamed, so that a crash leaves no half-made database. */
async function create(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  await rm(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  await rename(draft, folder);
}
