// The keyword index is plain rows, and ranking is done outside the database, so MySQL and Postgres rank alike.
import { keyOf, type Owner } from '@recado/contracts';
import { inGroups, list, type Sql, sql, type Task } from '@recado/platform';
import { termsOf } from '@recado/text';

import type { Posting, ScopeSize } from './search/rank.ts';

export interface Source {
  key: string;
  writtenAt: number;
  texts: string[];
}

interface Place {
  owner: Owner;
  scope: string;
  session?: string;
}

const PASSAGES_PER_COMMIT = 100;

/**
 * Indexes in short transactions, any of which may be repeated. A passage is not found until its source's
 * own row is there, which the caller commits last.
 */
export async function indexSources(
  task: Pick<Task<never>, 'commit'>,
  place: Place,
  sources: Source[],
): Promise<void> {
  const passages = sources.flatMap(({ key, writtenAt, texts }) =>
    texts.map((text, index) => ({ id: keyOf(key, index), source: key, writtenAt, text })),
  );
  const { scope, owner } = place;
  for (const group of inGroups(passages, PASSAGES_PER_COMMIT)) {
    const analysed = group.map((passage) => ({ passage, terms: termsOf(passage.text) }));
    const rows = analysed.map(({ passage, terms }) => ({
      ...passage,
      scope,
      owner: owner.key,
      termCount: terms.length,
    }));
    const postings = analysed.flatMap(({ passage, terms }) =>
      [...frequencies(terms)].map(([term, frequency]) => ({ scope, term, passage: passage.id, frequency })),
    );
    await task.commit(async (tx) => {
      await tx.insert('memory_passages', rows, { key: 'id' });
      await tx.insert('memory_postings', postings, { key: 'passage' });
      await tx.tell('passages.indexed', { ...place, passages: group.map(({ id, text }) => ({ id, text })) });
    });
  }
}

function frequencies(terms: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}

/** Removes an owner's passages, except those of one source. */
export async function removeOtherSources(tx: Sql, { owner, scope }: Place, source: string): Promise<void> {
  const others = sql`memory_passages where owner = ${owner.key} and source <> ${source}`;
  if (!(await tx.first(sql`select id from ${others} limit 1`))) return;
  await tx.run(
    sql`delete from memory_postings where scope = ${scope} and passage in (select id from ${others})`,
  );
  await tx.run(sql`delete from ${others}`);
}

export function sizeOf(db: Sql, scope: string): Promise<ScopeSize> {
  return db.one(sql`
    select count(*) as passages, coalesce(sum(term_count), 0) as terms from memory_passages where scope = ${scope}`);
}

export async function postingsOf(db: Sql, scope: string, terms: string[]): Promise<Posting[]> {
  if (terms.length === 0) return [];
  return db.all(sql`
    select term, passage, frequency, term_count, written_at
    from memory_postings join memory_passages on id = passage
    where memory_postings.scope = ${scope} and term in ${list(terms)}`);
}
