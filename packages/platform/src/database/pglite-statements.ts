// PGlite's own `query` parses and plans a statement anew each time, in six calls. That is most of a small one's cost.
// docs/performance.md has what this gains.
import {
  type messages,
  type ParserOptions,
  type PGlite,
  parse,
  protocol,
  type Results,
  types,
} from '@electric-sql/pglite';

interface Prepared {
  name: string;
  parameterTypes: number[];
  /** Empty if the statement gives no rows. */
  columns: messages.BackendMessage[];
}

const { serialize } = protocol;

const MAX_PREPARED = 1_000;
/** A statement with more is a batch, whose text changes with its size. */
const MAX_PREPARED_VALUES = 40;
const ONE_READ = /^\s*select\b[^;]*$/;

/** Runs statements in the order of the calls, and prepares each once. */
export class PgliteStatements {
  readonly #prepared = new Map<string, Prepared>();

  constructor(private readonly pglite: PGlite) {}

  run(text: string, values: readonly unknown[], parsers: ParserOptions): Promise<Results> {
    return this.pglite.runExclusive(async () => {
      if (this.pglite.closed) throw new Error('PGlite is closed');
      const answer = await (values.length > 0 || ONE_READ.test(text)
        ? this.#execute(text, values)
        : this.#script(text));
      return parse.parseResults(answer, this.pglite.parsers, { parsers }).at(-1) as Results;
    });
  }

  /** Takes several statements at once, as migrations need. */
  #script(text: string): Promise<messages.BackendMessage[]> {
    // Postgres refuses a prepared statement whose columns have changed.
    if (/\b(alter|drop)\b/i.test(text)) this.#prepared.clear();
    return this.#send(serialize.query(text));
  }

  async #execute(text: string, values: readonly unknown[]): Promise<messages.BackendMessage[]> {
    const { name, parameterTypes, columns } = this.#prepared.get(text) ?? (await this.#prepare(text, values));
    const encoded = values.map((value, at) => this.#encode(value, parameterTypes[at] as number));
    const answer = await this.#send(
      serialize.bind({ statement: name, values: encoded }),
      serialize.execute(),
    );
    return columns.concat(answer);
  }

  async #prepare(text: string, values: readonly unknown[]): Promise<Prepared> {
    const isKept = values.length <= MAX_PREPARED_VALUES && this.#prepared.size < MAX_PREPARED;
    const name = isKept ? `recado_${this.#prepared.size}` : '';
    const answer = await this.#send(
      serialize.close({ type: 'S', name }),
      serialize.parse({ name, text }),
      serialize.describe({ type: 'S', name }),
    );
    const prepared = {
      name,
      parameterTypes: parse.parseDescribeStatementResults(answer),
      columns: answer.filter((message) => message.name === 'rowDescription'),
    };
    if (isKept) this.#prepared.set(text, prepared);
    return prepared;
  }

  #encode(value: unknown, type: number): string | Uint8Array | null {
    if (value === null || value === undefined) return null;
    // PGlite passes bytes on as they are, but encodes a string slowly: it took a tenth of an import.
    if (type === types.TEXT) return Buffer.from(String(value));
    return (this.pglite.serializers[type] ?? String)(value);
  }

  #send(...requests: Uint8Array[]): Promise<messages.BackendMessage[]> {
    return this.pglite.execProtocolStream(Buffer.concat([...requests, serialize.sync()]), {
      syncToFs: false,
    });
  }
}
