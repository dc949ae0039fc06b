// A preamble is what a model call is given before the conversation: the instruction and the tools. Each version of
// either is stored once, and the call's event names it.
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

export type Names = Pick<NonNullable<Marks['preamble']>, 'instruction' | 'tools'>;

interface Row {
  key: string;
  /** Set where the text was made from a session's state, so that it goes with the session. */
  session: string | null;
  text: string;
}

/** The keys of the rows that belong to no session, which are never deleted. */
const lasting = new WeakMap<Database, Set<string>>();

/** The preambles of one turn, which are stored with its next commit. */
export class Preambles {
  readonly #unsaved = new Map<string, Row>();
  readonly #lasting: Set<string>;

  constructor(
    private readonly db: Database,
    private readonly session: string,
    private readonly isLogged: (key: string) => boolean,
  ) {
    this.#lasting = lasting.get(db) ?? new Set();
    lasting.set(db, this.#lasting);
  }

  name({ instruction, tools, historyTokens }: Preamble, isPersonal: boolean): Names {
    const declared = tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
    return {
      instruction:
        instruction === undefined ? undefined : this.#add(instruction, isPersonal ? this.session : null),
      tools: this.#add({ tools: declared, historyTokens }, null),
    };
  }

  /** A row that all sessions share is written apart, so that no commit waits for another's. If that fails, the next turn writes it. */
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
        if (row.session || this.#lasting.has(row.key)) continue;
        this.#lasting.add(row.key);
        this.db.insert('agent_preambles', [row], { key: 'key' }).catch(() => this.#lasting.delete(row.key));
      }
    });
  }

  #add(value: unknown, session: string | null): string {
    const text = encodeJson(value);
    const key = keyOf(session ?? '', text);
    if (!(session ? this.isLogged(key) : this.#lasting.has(key)))
      this.#unsaved.set(key, { key, session, text });
    return key;
  }
}

/** Nothing, for an event that was appended from another deployment's log. */
export async function readPreamble(db: Sql, session: string, names: Names): Promise<Preamble | undefined> {
  const read = async (key = ''): Promise<unknown> => {
    const row = await db.first<Pick<Row, 'text'>>(
      sql`select text from agent_preambles where key = ${key} and coalesce(session, ${session}) = ${session}`,
    );
    return row && decodeJson(row.text);
  };
  const [instruction, rest] = await Promise.all([read(names.instruction), read(names.tools)]);
  return rest ? ({ instruction, ...rest } as Preamble) : undefined;
}
