// The keyword index is plain rows, and ranking is done outside the database, so MySQL and Postgres rank alike.
import { keyOf, type Owner } from '@recado/contracts';
import { inBatches, list, type Sql, type Statement, sql, type Task } from '@recado/platform';
import { analyse, clean, cut, fold } from '@recado/text';

export interface Source {
  key: string;
  seq: number;
  author: string;
  writtenAt: number;
  texts: string[];
}

interface Place {
  owner: Owner;
  scope: string;
  parent: string;
  /** Whose passages they are, for an operator who looks for their job. */
  ids: { app: string; user?: string; session?: string };
}

interface Tallied {
  scope: string;
  author: string;
  termCount: number;
}

/** A task, or anything else that commits only while the owner's generation lasts. */
export type Committer = Pick<Task<never>, 'commit'>;

const PASSAGES_PER_COMMIT = 100;
const PASSAGES_PER_DELETE = 10;
const MAX_AUTHOR_CHARS = 255;

/** The start that a source's key shares with the ids of its passages. */
export const sourcePartOf = (id: string): string => id.slice(0, 20);

/** The text is part of the id, so a vector never outlives the text that it was made from. */
export const passageIdsOf = ({ key, texts }: Source): string[] =>
  texts.map((text, part) => sourcePartOf(key) + keyOf(key, part, text).slice(20));

/**
 * Indexes in short transactions, any of which may be repeated. A passage is not found until its source's
 * own row is there, which the caller commits last.
 */
export async function indexSources(
  committer: Committer,
  { owner, scope, parent, ids }: Place,
  sources: Source[],
): Promise<void> {
  const passages = sources.flatMap((source) => {
    const { key, seq, writtenAt, texts } = source;
    const author = clean(cut(source.author, MAX_AUTHOR_CHARS));
    const shared = { scope, owner: owner.key, source: key, parent, seq, author, writtenAt };
    return passageIdsOf(source).map((id, part) => ({ ...shared, id, part, text: texts[part] ?? '' }));
  });
  for (const group of inBatches(passages, PASSAGES_PER_COMMIT)) {
    const analysed = group.map((passage) => ({ passage, ...termsFor(passage.text) }));
    const rows = analysed.map(({ passage, termCount, frequencies }) => ({
      ...passage,
      termCount,
      terms: [...frequencies.keys()].join(' '),
    }));
    const postings = analysed.flatMap(({ passage: { id, writtenAt }, termCount, frequencies }) =>
      [...frequencies].map(([term, frequency]) => [scope, term, id, frequency, termCount, writtenAt]),
    );
    await committer.commit(async (tx) => {
      await removePassages(tx, sql`id in ${list(group.map(({ id }) => id))}`);
      await tx.insert('memory_passages', rows);
      await addPostings(tx, postings);
      const passages = group.map(({ id, text }) => ({ id, text }));
      await tx.tell('passages.indexed', { ...ids, owner, scope, passages });
      await tally(tx, rows, 1);
    });
  }
}

/** The same for two texts that differ only in case, accents, spacing and the punctuation after words. */
export const verbatimTerm = (text: string): string =>
  `=${keyOf(fold(text).replace(/[\s¿¡]|[.,!?](?!\d)/g, '') || text).slice(0, 16)}`;

function termsFor(text: string): { termCount: number; frequencies: Map<string, number> } {
  const { length, frequencies } = analyse(text);
  return { termCount: length, frequencies: frequencies.set(verbatimTerm(text), 1) };
}

/** The rows are bound as one value, since building a statement with a value for each field took longer than running it. */
async function addPostings(tx: Sql, rows: (string | number)[][]): Promise<void> {
  const insert = sql`insert into memory_postings (scope, term, passage, frequency, term_count, written_at)`;
  await tx.run(
    tx.dialect === 'mysql'
      ? sql`${insert} values ${rows}`
      : sql`${insert}
          select r->>0, r->>1, r->>2, (r->>3)::int, (r->>4)::int, (r->>5)::bigint
          from jsonb_array_elements(${JSON.stringify(rows)}::text::jsonb) as r`,
  );
}

/** Removes the passages of one scope that meet a condition, with their postings. */
export async function removePassages(tx: Sql, condition: Statement): Promise<void> {
  const passages = await tx.all<Tallied & { id: string; terms: string }>(
    sql`select id, scope, author, term_count, terms from memory_passages where ${condition}`,
  );
  for (const group of inBatches(passages, PASSAGES_PER_DELETE)) {
    const ids = list(group.map(({ id }) => id));
    const terms = list([...new Set(group.flatMap(({ terms }) => terms.split(' ')))]);
    await tx.run(
      sql`delete from memory_postings where scope = ${group[0]?.scope} and term in ${terms} and passage in ${ids}`,
    );
    await tx.run(sql`delete from memory_passages where id in ${ids}`);
  }
  await tally(tx, passages, -1);
}

/** Keeps the size of a scope and its authors, so that a search need not count them. */
async function tally(tx: Sql, passages: Tallied[], sign: 1 | -1): Promise<void> {
  const scope = passages[0]?.scope;
  for (const author of [...new Set(passages.map((passage) => passage.author))].sort()) {
    const own = passages.filter((passage) => passage.author === author);
    const [count, terms] = [sign * own.length, sign * own.reduce((sum, { termCount }) => sum + termCount, 0)];
    const row = sql`scope = ${scope} and author = ${author}`;
    const onConflict =
      tx.dialect === 'mysql' ? sql`on duplicate key update` : sql`on conflict (scope, author) do update set`;
    await tx.run(sql`
      insert into memory_tallies (scope, author, passages, terms) values (${scope}, ${author}, ${count}, ${terms})
      ${onConflict} passages = memory_tallies.passages + ${count}, terms = memory_tallies.terms + ${terms}`);
    if (sign < 0) await tx.run(sql`delete from memory_tallies where ${row} and passages = 0`);
  }
}

/** A user's key is also their scope. A document's is not, so its old version stays until the new one replaces it. */
export async function eraseScope(tx: Sql, scope: string): Promise<void> {
  for (const table of ['memory_passages', 'memory_postings', 'memory_tallies'])
    await tx.run(sql`delete from ${sql.id(table)} where scope = ${scope}`);
}
