import type { VectorCounts } from '@recado/contracts';
import { type Sql, type Statement, sql } from '@recado/platform';
import pgvector from 'pgvector';

export interface VectorRow {
  space: string;
  fallback: boolean;
  embedding: number[];
  rejections: number;
  dueAt: number | null;
}

/** A unit vector, sent as whole numbers and scaled back: the embedded Postgres reads fractions very slowly. */
export const toSql = (vector: number[]): Statement =>
  sql`l2_normalize(${pgvector.toSql(vector.map((value) => Math.round(value * 1e7)))}::vector)`;

export interface Unfilled {
  passage: string;
  text: string;
  rejections: number;
}

export async function withVectors(db: Sql, passages: string[]): Promise<Set<string>> {
  const rows = await db.all<{ passage: string }>(
    sql`select passage from embedding_vectors where passage = any(${passages})`,
  );
  return new Set(rows.map(({ passage }) => passage));
}

export async function addVectors(
  tx: Sql,
  rows: (VectorRow & { passage: string; scope: string; owner: string; text: string })[],
): Promise<void> {
  const stored = rows.map((row) => ({ ...row, embedding: toSql(row.embedding) }));
  await tx.insert('embedding_vectors', stored, { key: 'passage' });
}

export async function removeVectors(tx: Sql, passages: string[]): Promise<void> {
  await tx.run(sql`delete from embedding_vectors where passage = any(${passages})`);
}

/** Only updates, so a passage that was erased meanwhile stays erased. */
export async function replaceVector(tx: Sql, passage: string, row: VectorRow): Promise<void> {
  await tx.run(sql`
    update embedding_vectors set
      space = ${row.space}, fallback = ${row.fallback}, embedding = ${toSql(row.embedding)},
      in_graph = false, rejections = ${row.rejections}, due_at = ${row.dueAt}
    where passage = ${passage} and due_at is not null`);
}

const due = (): Statement => sql`embedding_vectors where due_at <= ${Date.now()} order by due_at`;

/** What another model made, or refused. The tallies say in which scopes to look. */
const outdated = (space: string): Statement => sql`
  embedding_vectors where (due_at is null or rejections > 0)
  and (scope, space) in (select scope, space from embedding_tallies where space <> ${space})`;

export async function anyUnfilled(db: Sql, space: string): Promise<boolean> {
  const { found } = await db.one<{ found: boolean }>(sql`
    select exists (select from ${due()}) or exists (select from embedding_tallies where space <> ${space}) as found`);
  return found;
}

/** Takes passages that need a vector in this space, fallbacks first, and keeps other workers off them for a while. */
export async function claimUnfilled(
  db: Sql,
  space: string,
  limit: number,
  holdMs: number,
): Promise<Unfilled[]> {
  const claim = (rows: Statement): Promise<Unfilled[]> =>
    db.all(sql`
      update embedding_vectors set due_at = ${Date.now() + holdMs}
      where passage = any(array(select passage from ${rows} limit ${limit} for update skip locked))
      returning passage, text, rejections`);
  const claimed = await claim(due());
  return claimed.length > 0 ? claimed : claim(outdated(space));
}

export async function countVectors(db: Sql, space: string): Promise<VectorCounts> {
  const { outdated, ...counts } = await db.one<Required<VectorCounts>>(sql`
    select coalesce(sum(reals) filter (where space = ${space}), 0) as real, coalesce(sum(fallbacks), 0) as fallback,
      coalesce(sum(reals) filter (where space <> ${space}), 0) as outdated
    from embedding_tallies`);
  return outdated > 0 ? { ...counts, outdated } : counts;
}

export function countVectorsOf(db: Sql, passages: string[]): Promise<VectorCounts> {
  return db.one(sql`
    select count(*) filter (where not fallback) as real, count(*) filter (where fallback) as fallback
    from embedding_vectors where passage = any(${passages})`);
}
