// The keyword index is plain rows, and ranking is done outside the database, so MySQL and Postgres rank alike.
import { type FactData, keyOf, type Owner } from '@recado/contracts';
import {
  type ByReference,
  inBatches,
  list,
  type Sql,
  type Statement,
  sql,
  type Table,
  type Task,
} from '@recado/platform';
import { clean, cut, hasQuestion } from '@recado/text';
import { analysePassage } from './buckets.ts';
import { insertInBulk } from './bulk.ts';
import { addPostings, removePostings } from './postings.ts';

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

interface Counted {
  scope: string;
  author: string;
  termCount: number;
}

/** A task, or anything else that commits only while the owner's generation lasts. */
export type Committer = Pick<Task<never>, 'commit'> & { isBulk?: boolean };

export const PASSAGES_PER_COMMIT = 500;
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
    const analyses = group.map(analysePassage);
    await committer.commit(async (tx) => {
      await removePassages(tx, sql`id in ${list(group.map(({ id }) => id))}`);
      const first = await addPostings(tx, scope, analyses);
      const rows = group.map((passage, index) => ({
        ...passage,
        number: first + index,
        termCount: analyses[index]?.termCount ?? 0,
        asking: Number(hasQuestion(passage.text)),
      }));
      await insertInBulk(tx, 'memory_passages', rows);
      const passages = group.map(({ id, text }) => ({ id, text }));
      await tx.publish('passages.indexed', {
        ...ids,
        owner,
        scope,
        passages,
        isBulk: committer.isBulk || undefined,
      });
      await updateCounts(tx, rows, 1);
    });
  }
}

/** Removes the passages of one scope that meet a condition, with their postings. */
export async function removePassages(tx: Sql, condition: Statement): Promise<void> {
  const passages = await tx.all<Counted & { id: string; number: number }>(
    sql`select id, scope, number, author, term_count from memory_passages where ${condition} for update`,
  );
  const scope = passages[0]?.scope;
  if (!scope) return;
  for (const group of inBatches(passages, PASSAGES_PER_COMMIT))
    await tx.run(sql`delete from memory_passages where id in ${list(group.map(({ id }) => id))}`);
  await removePostings(tx, scope, passages);
  await updateCounts(tx, passages, -1);
}

/** Updates the counts of passages and terms for each author of a scope, so that a search need not count them. */
async function updateCounts(tx: Sql, passages: Counted[], sign: 1 | -1): Promise<void> {
  const scope = passages[0]?.scope;
  for (const author of [...new Set(passages.map((passage) => passage.author))].sort()) {
    const own = passages.filter((passage) => passage.author === author);
    const count = sign * own.length;
    const terms = sign * own.reduce((sum, { termCount }) => sum + termCount, 0);
    const row = sql`scope = ${scope} and author = ${author}`;
    await tx.insert('memory_tallies', [{ scope, author, passages: count, terms }], {
      key: 'scope, author',
      set: sql`passages = memory_tallies.passages + ${count}, terms = memory_tallies.terms + ${terms}`,
    });
    if (sign < 0) await tx.run(sql`delete from memory_tallies where ${row} and passages = 0`);
  }
}

/** The outbox holds only the ids, so a passage that was removed is not sent again. */
export const passagesByReference: ByReference<'passages.indexed', FactData<'passages.indexed'>> = {
  toReference: (fact) => ({ ...fact, passages: fact.passages.map(({ id }) => ({ id, text: '' })) }),
  load: async (tx, fact) => ({
    ...fact,
    passages: await tx.all(
      sql`select id, text from memory_passages where id in ${list(['', ...fact.passages.map(({ id }) => id)])}`,
    ),
  }),
};

/** A user's key is also their scope. A document's is not, so its old version stays until the new one replaces it. */
export const indexTables: Table[] = ['passages', 'scopes', 'buckets', 'tallies'].map((name) => ({
  name: `memory_${name}`,
  belongsTo: 'user',
  owner: 'scope',
  expiry: { with: 'agent_memories' },
  export: 'derived',
}));
