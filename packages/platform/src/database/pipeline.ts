// Statements that go to Postgres in one packet, and whose results come back in one. pg's own queries each end in a
// Sync, which Postgres answers with a packet of its own, and a packet costs both sides more than a small statement.
// docs/performance.md has what this gains over pg's own `pipeline: true`.
import pg from 'pg';
import type { Connection, Result } from './driver.ts';

type WireValue = string | Buffer | null;

interface QueuedStatement {
  text: string;
  values: WireValue[];
  resolve(result: Result): void;
  reject(error: unknown): void;
}

interface Column {
  name: string;
  parse(text: string): unknown;
}

/** The statements that one connection has prepared, by their text. Columns are known once a statement has run. */
type Prepared = Map<string, { name: string; columns?: Column[] }>;

const MAX_PREPARED = 1_000;
/** A statement with more is a batch, whose text changes with its size. */
const MAX_PREPARED_VALUES = 40;
/** A schema change altered the result of a prepared statement. The connection is then replaced. */
const STALE_STATEMENT = '0A000';

const { prepareValue } = (pg as unknown as { utils: { prepareValue(value: unknown): WireValue } }).utils;

const preparedOn = new WeakMap<pg.PoolClient, Prepared>();

/**
 * Statements that are queued together are sent as one pipeline, and those queued meanwhile form the next. Behind a
 * pooler none can be prepared, since the next transaction may get another server process.
 */
export function connectionOver(client: pg.PoolClient, { prepares }: { prepares: boolean }): Connection {
  if (prepares && !preparedOn.has(client)) preparedOn.set(client, new Map());
  const prepared = preparedOn.get(client);
  const waiting: QueuedStatement[] = [];
  let busy = false;
  let stale = false;
  let failed = false;

  function flush(): void {
    busy = waiting.length > 0;
    if (busy)
      client.query(new Pipeline(waiting.splice(0), prepared, (type) => client.getTypeParser(type), onDone));
  }

  function onDone(error?: unknown): void {
    failed = error !== undefined;
    stale ||= (error as pg.DatabaseError | undefined)?.code === STALE_STATEMENT;
    // Waits for pending promise callbacks, so that the statements which these results lead to share the next pipeline.
    queueMicrotask(() => process.nextTick(flush));
  }

  return {
    query: (text, values) =>
      new Promise((resolve, reject) => {
        waiting.push({ text, values: values.map((value) => prepareValue(value)), resolve, reject });
        if (!busy) process.nextTick(flush);
        busy = true;
      }),
    // A pipeline that failed may have skipped its rollback, so its connection is closed.
    release: () => client.release(stale || failed),
  };
}

/** pg calls the `handle` methods as the answers arrive. A statement that fails fails its whole pipeline. */
class Pipeline implements pg.Submittable {
  readonly #results: Result[] = [];
  #rows: object[] = [];
  #described: Column[] = [];

  constructor(
    private readonly statements: QueuedStatement[],
    private readonly prepared: Prepared | undefined,
    private readonly parserOf: (type: number) => Column['parse'],
    private readonly onDone: (error?: unknown) => void,
  ) {}

  submit(wire: pg.Connection): void {
    const parsed = new Set<string>();
    wire.stream.cork();
    for (const { text, values } of this.statements) {
      const { name, columns } = this.#statementFor(text, values);
      if (!columns && !(name && parsed.has(name))) {
        // An earlier pipeline may have failed just after it prepared the statement.
        wire.close({ type: 'S', name }, true);
        wire.parse({ name, text, types: [] }, true);
        parsed.add(name);
      }
      wire.bind({ statement: name, values }, true);
      if (!columns) wire.describe({ type: 'P' }, true);
      wire.execute(null, true);
    }
    wire.sync();
    wire.stream.uncork();
  }

  #statementFor(text: string, values: readonly unknown[]): { name: string; columns?: Column[] } {
    const { prepared } = this;
    if (!prepared) return { name: '' };
    if (!prepared.has(text) && values.length <= MAX_PREPARED_VALUES && prepared.size < MAX_PREPARED)
      prepared.set(text, { name: `recado_${prepared.size}` });
    return prepared.get(text) ?? { name: '' };
  }

  get #current(): ReturnType<Prepared['get']> {
    return this.prepared?.get(this.statements[this.#results.length]?.text ?? '');
  }

  handleRowDescription({ fields }: { fields: pg.FieldDef[] }): void {
    this.#described = fields.map(({ name, dataTypeID }) => ({ name, parse: this.parserOf(dataTypeID) }));
  }

  handleDataRow({ fields }: { fields: (string | null)[] }): void {
    const row: Record<string, unknown> = {};
    (this.#current?.columns ?? this.#described).forEach(({ name, parse }, at) => {
      const text = fields[at] ?? null;
      row[name] = text === null ? null : parse(text);
    });
    this.#rows.push(row);
  }

  handleCommandComplete({ text: tag }: { text: string }): void {
    const statement = this.#current;
    if (statement) statement.columns ??= this.#described;
    this.#results.push({ rows: this.#rows, rowCount: Number(tag.slice(tag.lastIndexOf(' '))) || 0 });
    [this.#rows, this.#described] = [[], []];
  }

  /** Outside a transaction the Sync is the commit, so nothing is reported before it is answered. */
  handleReadyForQuery(): void {
    this.onDone();
    for (const [at, result] of this.#results.entries()) this.statements[at]?.resolve(result);
  }

  handleError(error: unknown): void {
    this.onDone(error);
    for (const { reject } of this.statements) reject(error);
  }
}
