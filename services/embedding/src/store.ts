import { type Sql, type Statement, sql } from '@recado/platform';
import pgvector from 'pgvector';

export interface VectorRow {
  space: string;
  fallback: boolean;
  embedding: number[];
  rejections: number;
  dueAt: number | null;
}

/** pgvector keeps 32-bit floats, so more digits would only make the statement longer. */
const toSql = (vector: number[]): string =>
  pgvector.toSql(vector.map((value) => Number(value.toPrecision(8))));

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
export async function replaceVector(db: Sql, passage: string, row: VectorRow): Promise<void> {
  await db.run(sql`
    update embedding_vectors set
      space = ${row.space}, fallback = ${row.fallback}, embedding = ${toSql(row.embedding)},
      rejections = ${row.rejections}, due_at = ${row.dueAt}
    where passage = ${passage} and due_at is not null`);
}

export async function anyDue(db: Sql): Promise<boolean> {
  return (
    (await db.first(sql`select 1 from embedding_vectors where due_at <= ${Date.now()} limit 1`)) !== undefined
  );
}

/** Takes due passages, and keeps other workers off them for a while. */
export function claimDue(
  db: Sql,
  limit: number,
  holdMs: number,
): Promise<{ passage: string; text: string; rejections: number }[]> {
  const now = Date.now();
  return db.all(sql`
    update embedding_vectors set due_at = ${now + holdMs}
    where passage in (
      select passage from embedding_vectors where due_at <= ${now} order by due_at limit ${limit} for update skip locked
    )
    returning passage, text, rejections`);
}

const rankable = (scope: string, space: string): Statement =>
  sql`embedding_vectors where scope = ${scope} and space = ${space} and not fallback`;

export async function anyRankable(db: Sql, scope: string, space: string): Promise<boolean> {
  return (await db.first(sql`select 1 from ${rankable(scope, space)} limit 1`)) !== undefined;
}

/** An exact search. Vectors have unit length, so their inner product is their cosine similarity. */
export function nearest(
  db: Sql,
  scope: string,
  space: string,
  query: number[],
  limit: number,
): Promise<{ id: string; similarity: number }[]> {
  return db.all(sql`
    select passage as id, -(embedding <#> ${toSql(query)}) as similarity from ${rankable(scope, space)}
    order by similarity desc, passage limit ${limit}`);
}

export function countVectors(db: Sql): Promise<{ real: number; fallback: number }> {
  return db.one(sql`
    select count(*) filter (where not fallback) as real, count(*) filter (where fallback) as fallback
    from embedding_vectors`);
}
