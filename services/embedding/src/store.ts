import type { VectorCounts } from '@recado/contracts';
import { type Found, type NotYetFound, type Sql, type Statement, sql } from '@recado/platform';
import pgvector from 'pgvector';

export interface VectorRow {
  space: string;
  fallback: boolean;
  embedding: number[];
  rejections: number;
  dueAt: number | null;
}

/** A unit vector, sent as whole numbers and scaled back: the embedded Postgres reads fractions very slowly. */
export function toSql(vector: number[]): Statement {
  const whole = (values: number[]): number[] => values.map((value) => Math.round(value * 1e7));
  let used = vector.length;
  while (vector[used - 1] === 0) used--;
  if (2 * used > vector.length) return sql`l2_normalize(${pgvector.toSql(whole(vector))}::vector)`;
  // Trailing zeros, of which a fallback has very many, are not sent.
  const entries = whole(vector.slice(0, used)).map((value, at) => `${at + 1}:${value}`);
  return sql`l2_normalize(${`{${entries}}/${vector.length}`}::sparsevec)::vector`;
}

interface Unfilled {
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
  rows: (VectorRow & { passage: string; scope: string; owner: string; app?: string; text: string })[],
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
    where passage = ${passage}`);
}

const isDue = (): Statement => sql`due_at <= ${Date.now()}`;

/** The condition that a row is from another model. `embedding_tallies` says which scopes have any. */
const isOutdated = (space: string): Statement =>
  sql`(scope, space) in (select scope, space from embedding_tallies where space <> ${space})`;

/** The owners whose vectors need replacing. Those with fallback vectors come first. */
export async function ownersWithUnfilled(
  db: Sql,
  space: string,
  exceptApps: string[],
  notYetFound: NotYetFound,
): Promise<Found[]> {
  async function owners(unfilled: Statement): Promise<Found[]> {
    const rows = await db.all<{ owner: string; app: string | null }>(sql`
      select distinct owner, app from embedding_vectors
      where ${unfilled} and coalesce(app, '') <> all(${exceptApps}) and ${notYetFound(sql`embedding_vectors.owner`)}`);
    const apps = new Map<string, string | undefined>();
    for (const { owner, app } of rows) apps.set(owner, app ?? apps.get(owner));
    return [...apps].map(([owner, app]) => ({ owner, lane: owner, app }));
  }
  const [withFallbacks, outdated] = await Promise.all([owners(isDue()), owners(isOutdated(space))]);
  return withFallbacks.length > 0 ? withFallbacks : outdated;
}

/** An owner's passages that need a vector in this space, fallbacks first. */
export async function readUnfilled(
  db: Sql,
  owner: string,
  space: string,
  limit: number,
): Promise<Unfilled[]> {
  const some = (unfilled: Statement): Promise<Unfilled[]> =>
    db.all(
      sql`select passage, text, rejections from embedding_vectors where owner = ${owner} and ${unfilled} limit ${limit}`,
    );
  const due = await some(isDue());
  return due.length > 0 ? due : some(isOutdated(space));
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
