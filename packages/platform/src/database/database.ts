import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@recado/text';
import { batched } from '../batch.ts';
import { isDiskFull, markAway, meansAway } from './away.ts';
import type { Driver, Result } from './driver.ts';
import { hasFallenSilent } from './silence.ts';
import { type DialectName, type ErrorClass, Sql, type Statement, sql, textFor } from './sql.ts';

type Send = (statement: Statement) => Promise<Result>;

/**
 * Postgres refuses all that follows a failed statement in a transaction, so a write need not be waited for:
 * it travels with the next read or with the commit, and its failure is thrown from there.
 */
class OpenTransaction extends Sql {
  #failure?: unknown;
  #ended = false;
  readonly #required = new Set<ErrorClass>();

  constructor(
    dialect: DialectName,
    private readonly send: Send,
  ) {
    // Work may still be running after its transaction fails. Its statements are refused, or each would commit alone.
    super(dialect, (statement) =>
      this.#ended ? Promise.reject(new Error('The transaction has ended')) : send(statement),
    );
  }

  protected override async letRun(running: Promise<unknown>): Promise<void> {
    if (this.dialect === 'mysql') {
      await running;
      return;
    }
    running.catch((error: unknown) => {
      this.#failure ??= error;
    });
  }

  /** On Postgres the server does the check, which saves a round trip. A cast that fails is how plain SQL raises an error. */
  override require(statement: Statement, Failure: ErrorClass): Promise<void> {
    if (this.dialect === 'mysql') return super.require(statement, Failure);
    this.#required.add(Failure);
    return this.write(sql`
      with required as (${statement})
      select (${sql.lit(failureLabel(Failure))} || count(*))::int from required having count(*) = 0`);
  }

  async around<T>(work: (tx: Sql) => Promise<T>, afterBegin?: Statement): Promise<T> {
    try {
      await this.write(BEGIN);
      if (afterBegin) await this.write(afterBegin);
      const result = await work(this);
      this.mayHaveCommitted = true;
      await this.#end(COMMIT);
      if (this.#failure) throw this.#failure;
      return result;
    } catch (error) {
      const cause = this.#failure ?? error;
      if ((cause as { severity?: unknown } | undefined)?.severity === 'ERROR') this.mayHaveCommitted = false;
      await this.#end(ROLLBACK).catch(() => {});
      const Failure = [...this.#required].find((one) => messageOf(cause).includes(failureLabel(one)));
      throw Failure ? new Failure() : cause;
    }
  }

  #end(statement: Statement): Promise<Result> {
    this.#ended = true;
    return this.send(statement);
  }
}

const failureLabel = ({ name }: ErrorClass): string => `Recado rolls back for ${name}; rows: `;

const BEGIN = sql`begin`;
const COMMIT = sql`commit`;
const ROLLBACK = sql`rollback`;
const DEADLOCK_CODES: ReadonlySet<unknown> = new Set(['40P01', 'ER_LOCK_DEADLOCK']);
const MAX_TRIES = 4;

const errorCode = (error: unknown): unknown => (error as { code?: unknown } | undefined)?.code;

const IS_READ_ONLY: Record<DialectName, Statement> = {
  postgres: sql`select current_setting('transaction_read_only') = 'on' as is_read_only`,
  mysql: sql`select @@read_only or @@transaction_read_only as is_read_only`,
};

/** The disk check creates a table, because a new row might fit into free space that the database already has. */
const A_MEGABYTE: Record<DialectName, Statement> = {
  postgres: sql`select generate_series(1, 30000) as filling`,
  mysql: sql`select repeat('x', 1000000) as filling`,
};

/** Timers that are set for the same moment fire within this time. */
const SAME_MOMENT_MS = 10;

export class Database extends Sql {
  #hasMetFullDisk = false;
  #awayAt = Number.NEGATIVE_INFINITY;

  /** For the reads of routines. Those of one moment share a round trip and a transaction, which keeps an idle server quiet. */
  readonly polling: Sql = new Sql(
    this.dialect,
    batched(
      (statements: Statement[]) =>
        this.#borrow(async (send) => {
          // The connection is kept until every statement has ended, even if one fails.
          const running = statements.map(send);
          await Promise.allSettled(running);
          return Promise.all(running);
        }),
      () => sleep(SAME_MOMENT_MS),
    ),
  );

  constructor(private readonly driver: Driver) {
    super(driver.name, (statement) => this.#borrow(async (send) => send(statement)));
  }

  /**
   * `work` runs again after a deadlock or a silent connection, and with embedded Postgres it holds the only connection.
   * So it must do nothing but SQL, and only through `tx`.
   */
  async transaction<T>(work: (tx: Sql) => Promise<T>): Promise<T> {
    for (let tries = 1; ; tries++) {
      let tx: OpenTransaction | undefined;
      try {
        return await this.#borrow((send) => {
          tx = new OpenTransaction(this.dialect, send);
          return tx.around(work, this.driver.afterBegin);
        });
      } catch (error) {
        const isUndone =
          DEADLOCK_CODES.has(errorCode(error)) || (hasFallenSilent(error) && !tx?.mayHaveCommitted);
        if (!isUndone || tries === MAX_TRIES) throw error;
      }
    }
  }

  /** Whether this process has found the database away in the last `ms`. */
  wasAwayWithin(ms: number): boolean {
    return performance.now() - this.#awayAt < ms;
  }

  /** Throws if the database does not answer, or takes no writes. */
  async check(): Promise<void> {
    const { isReadOnly } = await this.one<{ isReadOnly: unknown }>(IS_READ_ONLY[this.dialect]);
    if (isReadOnly) throw new Error('The database is read-only');
  }

  /** After a statement has found the disk full, throws until there is free space again. */
  async checkDisk(): Promise<void> {
    if (!this.#hasMetFullDisk) return;
    await this.transaction(async (tx) => {
      await tx.run(sql`create table if not exists recado_room as ${A_MEGABYTE[this.dialect]}`);
      await tx.run(sql`drop table if exists recado_room`);
    });
    this.#hasMetFullDisk = false;
  }

  close(): Promise<void> {
    return this.driver.close();
  }

  async #borrow<T>(use: (send: Send) => Promise<T>): Promise<T> {
    const { query, release } = await this.driver.connect().catch(this.#throwAsAway);
    try {
      return await use((statement) =>
        query(textFor(this.dialect, statement), statement.values).catch(this.#throwFailure),
      );
    } finally {
      release();
    }
  }

  readonly #throwFailure = (error: unknown): never => {
    this.#hasMetFullDisk ||= isDiskFull(error);
    if (meansAway(error)) this.#throwAsAway(error);
    throw error;
  };

  readonly #throwAsAway = (error: unknown): never => {
    this.#awayAt = performance.now();
    markAway(error);
    throw error;
  };
}
