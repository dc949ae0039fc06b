import type { Driver, Result } from './driver.ts';
import { type DialectName, Sql, type Statement, sql, textFor } from './sql.ts';

type Send = (statement: Statement) => Promise<Result>;

/**
 * Postgres refuses all that follows a failed statement in a transaction, so a write need not be waited for:
 * it travels with the next read or with the commit, and its failure is thrown from there.
 */
class OpenTransaction extends Sql {
  #failure?: unknown;
  #lastWrite?: Promise<unknown>;
  #ended = false;

  constructor(
    dialect: DialectName,
    private readonly send: Send,
  ) {
    // Work may still be running when its transaction fails. Let through, its statements would commit alone.
    super(dialect, (statement) =>
      this.#ended ? Promise.reject(new Error('The transaction has ended')) : send(statement),
    );
  }

  override async write(statement: Statement): Promise<void> {
    const written = this.execute(statement);
    if (this.dialect === 'mysql') return void (await written);
    this.#lastWrite = written.catch((error: unknown) => {
      this.#failure ??= error;
    });
  }

  override async flush(): Promise<void> {
    await this.#lastWrite;
    if (this.#failure) throw this.#failure;
  }

  async around<T>(work: (tx: Sql) => Promise<T>): Promise<T> {
    try {
      await this.write(BEGIN);
      const result = await work(this);
      await this.#end(COMMIT);
      if (this.#failure) throw this.#failure;
      return result;
    } catch (error) {
      const cause = this.#failure ?? error;
      await this.#end(ROLLBACK).catch(() => {});
      throw cause;
    }
  }

  #end(statement: Statement): Promise<Result> {
    this.#ended = true;
    return this.send(statement);
  }
}

const [BEGIN, COMMIT, ROLLBACK] = [sql`begin`, sql`commit`, sql`rollback`];
const DEADLOCK_CODES: ReadonlySet<unknown> = new Set(['40P01', 'ER_LOCK_DEADLOCK']);
const DEADLOCK_ATTEMPTS = 4;

export class Database extends Sql {
  constructor(private readonly driver: Driver) {
    super(driver.name, (statement) => this.#borrow(async (send) => send(statement)));
  }

  /**
   * `work` runs again after a deadlock, and embedded it holds the only connection. So it does nothing but
   * SQL, and only through `tx`.
   */
  async transaction<T>(work: (tx: Sql) => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#borrow((send) => new OpenTransaction(this.dialect, send).around(work));
      } catch (error) {
        const deadlocked = DEADLOCK_CODES.has((error as { code?: unknown }).code);
        if (!deadlocked || attempt === DEADLOCK_ATTEMPTS) throw error;
      }
    }
  }

  close(): Promise<void> {
    return this.driver.close();
  }

  async #borrow<T>(use: (send: Send) => Promise<T>): Promise<T> {
    const { query, release } = await this.driver.connect();
    return use((statement) => query(textFor(this.dialect, statement), statement.values)).finally(release);
  }
}
