// The keyword index is plain rows, and ranking is done outside the database, so MySQL and Postgres rank alike.
import { keyOf, type Owner } from '@recado/contracts';
import { inGroups, list, type Sql, type Statement, sql, type Task } from '@recado/platform';
import { clean, cut, termsOf } from '@recado/text';
import type { Posting, ScopeSize } from './search/rank.ts';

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
  thread: string;
  session?: string;
}

/** A task, or anything else that commits only while the owner's generation lasts. */
export type Committer = Pick<Task<never>, 'commit'>;

const PASSAGES_PER_COMMIT = 100;
const PASSAGES_PER_DELETE = 10;
const MAX_AUTHOR_CHARS = 255;

/** The text is part of the id, so a vector never outlives the text that it was made from. */
export const passageIdsOf = ({ key, texts }: Source): string[] =>
  texts.map((text, part) => keyOf(key, part, text));

/**
 * Indexes in short transactions, any of which may be repeated. A passage is not found until its source's
 * own row is there, which the caller commits last.
 */
export async function indexSources(
  committer: Committer,
  { owner, scope, thread, session }: Place,
  sources: Source[],
): Promise<void> {
  const passages = sources.flatMap((source) => {
    const { key, seq, writtenAt, texts } = source;
    const author = clean(cut(source.author, MAX_AUTHOR_CHARS));
    const shared = { scope, owner: owner.key, source: key, thread, seq, author, writtenAt };
    return passageIdsOf(source).map((id, part) => ({ ...shared, id, part, text: texts[part] ?? '' }));
  });
  for (const group of inGroups(passages, PASSAGES_PER_COMMIT)) {
    const analysed = group.map((passage) => ({ passage, ...analyse(passage.text) }));
    const rows = analysed.map(({ passage, termCount, frequencies }) => ({
      ...passage,
      termCount,
      terms: [...frequencies.keys()].join(' '),
    }));
    const postings = analysed.flatMap(({ passage: { id, writtenAt }, termCount, frequencies }) =>
      [...frequencies].map(([term, frequency]) => ({
        scope,
        term,
        passage: id,
        frequency,
        termCount,
        writtenAt,
      })),
    );
    await committer.commit(async (tx) => {
      await removePassages(tx, sql`id in ${list(group.map(({ id }) => id))}`);
      await tx.insert('memory_passages', rows, { key: 'id' });
      await tx.insert('memory_postings', postings, { key: 'passage' });
      const passages = group.map(({ id, text }) => ({ id, text }));
      await tx.tell('passages.indexed', { owner, scope, session, passages });
    });
  }
}

function analyse(text: string): { termCount: number; frequencies: Map<string, number> } {
  const terms = termsOf(text);
  const frequencies = new Map<string, number>();
  for (const term of terms) frequencies.set(term, (frequencies.get(term) ?? 0) + 1);
  return { termCount: terms.length, frequencies };
}

/** Removes the passages of one scope that meet a condition, with their postings. */
export async function removePassages(tx: Sql, condition: Statement): Promise<void> {
  const passages = await tx.all<{ id: string; scope: string; terms: string }>(
    sql`select id, scope, terms from memory_passages where ${condition}`,
  );
  for (const group of inGroups(passages, PASSAGES_PER_DELETE)) {
    const ids = list(group.map(({ id }) => id));
    const terms = list([...new Set(group.flatMap(({ terms }) => terms.split(' ')))]);
    await tx.run(
      sql`delete from memory_postings where scope = ${group[0]?.scope} and term in ${terms} and passage in ${ids}`,
    );
    await tx.run(sql`delete from memory_passages where id in ${ids}`);
  }
}

export function sizeOf(db: Sql, scope: string): Promise<ScopeSize> {
  return db.one(sql`
    select count(*) as passages, coalesce(sum(term_count), 0) as terms from memory_passages where scope = ${scope}`);
}

export async function postingsOf(db: Sql, scope: string, terms: string[]): Promise<Posting[]> {
  if (terms.length === 0) return [];
  return db.all(sql`
    select term, passage, frequency, term_count, written_at from memory_postings
    where scope = ${scope} and term in ${list(terms)}`);
}
