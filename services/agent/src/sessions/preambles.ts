// A preamble is what a model call is given before the conversation: the instruction and the tools. Each version of
// either is stored once, and the call's event has its key.
import { decodeJson, encodeJson, keyOf, type Marks } from '@recado/contracts';
import type { ToolDeclaration } from '@recado/models';
import { type Database, type Sql, sql, type Transaction } from '@recado/platform';

interface Preamble {
  /** Absent if it may hold `temp:` state, which no store keeps. */
  instruction?: string;
  tools: ToolDeclaration[];
  /** The budget by which the window was cut. */
  historyTokens: number;
}

export type PreambleKeys = Pick<NonNullable<Marks['preamble']>, 'instruction' | 'tools'>;

interface Row {
  key: string;
  /** Set if the text was made from a session's state, so that it is deleted with the session. */
  session: string | null;
  /** Set for an app that is made from a template, so that it is deleted with the app. */
  app: string | null;
  text: string;
}

/** The keys of the shared rows that this process has saved. Shared rows belong to no session. */
const savedShared = new WeakMap<Database, Set<string>>();

/** The preambles of one turn, which are stored with its next commit. */
export class Preambles {
  readonly #unsaved = new Map<string, Row>();
  readonly #savedShared: Set<string>;

  constructor(
    private readonly db: Database,
    private readonly app: { name: string; version?: number },
    private readonly session: string,
    private readonly isLogged: (key: string) => boolean,
  ) {
    this.#savedShared = savedShared.get(db) ?? new Set();
    savedShared.set(db, this.#savedShared);
  }

  add({ instruction, tools, historyTokens }: Preamble, isPersonal: boolean): PreambleKeys {
    const declared = tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
    return {
      instruction:
        instruction === undefined ? undefined : this.#addRow(instruction, isPersonal ? this.session : null),
      tools: this.#addRow({ tools: declared, historyTokens }, null),
    };
  }

  /** Shared rows are written after the commit, so that turns do not wait on each other. If that fails, the next turn retries. */
  async save(tx: Transaction): Promise<void> {
    const rows = [...this.#unsaved.values()];
    await tx.insert(
      'agent_preambles',
      rows.filter(({ session }) => session),
      { key: 'key' },
    );
    tx.afterCommit(() => {
      for (const row of rows) {
        this.#unsaved.delete(row.key);
        if (row.session || this.#savedShared.has(row.key)) continue;
        this.#savedShared.add(row.key);
        this.db
          .insert('agent_preambles', [row], { key: 'key' })
          .catch(() => this.#savedShared.delete(row.key));
      }
    });
  }

  #addRow(value: unknown, session: string | null): string {
    const text = encodeJson(value);
    const { name, version } = this.app;
    // With the version in the key, a later app of this name saves its own rows.
    const key = version ? keyOf(session ?? '', text, name, version) : keyOf(session ?? '', text);
    if (!(session ? this.isLogged(key) : this.#savedShared.has(key)))
      this.#unsaved.set(key, { key, session, app: version ? name : null, text });
    return key;
  }
}

/** Undefined if it is not stored, as for an event that was appended from another deployment's log. */
export async function readPreamble(
  db: Sql,
  session: string,
  keys: PreambleKeys,
): Promise<Preamble | undefined> {
  const read = async (key = ''): Promise<unknown> => {
    const row = await db.first<Pick<Row, 'text'>>(
      sql`select text from agent_preambles where key = ${key} and coalesce(session, ${session}) = ${session}`,
    );
    return row && decodeJson(row.text);
  };
  const [instruction, rest] = await Promise.all([read(keys.instruction), read(keys.tools)]);
  return rest ? ({ instruction, ...rest } as Preamble) : undefined;
}
