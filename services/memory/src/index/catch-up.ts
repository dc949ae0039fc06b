// Release 0.1 knows nothing of shelves. What it has indexed is filed here, and what it has removed is taken off them,
// whether that was before an upgrade or beside a newer copy.
import { inBatches, list, type NotYetFound, type Sql, sql } from '@recado/platform';
import { askingOf } from '@recado/text';
import { file, prune, uncount } from './filing.ts';
import { type Committer, PASSAGES_PER_COMMIT } from './keywords.ts';
import { filingOf, NUMBERS_PER_BLOCK } from './shelves.ts';

const SCOPES_PER_AUDIT = 500;

export async function scopesWithUnfiled(db: Sql, notYetFound: NotYetFound): Promise<string[]> {
  const rows = await db.all<{ scope: string }>(sql`
    select distinct scope from memory_passages where number is null and ${notYetFound(sql`memory_passages.scope`)}`);
  return rows.map(({ scope }) => scope);
}

/** Each call looks at the next few scopes, round and round, for those whose shelves hold more than they should. */
export function auditor(db: Sql): () => Promise<string[]> {
  let after = '';
  return async () => {
    const page = await db.all<{ scope: string; surplus: number }>(sql`
      select scope, filed - (select coalesce(sum(passages), 0) from memory_tallies where scope = audited.scope) as surplus
      from memory_scopes as audited where scope > ${after} order by scope limit ${sql.lit(SCOPES_PER_AUDIT)}`);
    after = page[SCOPES_PER_AUDIT - 1]?.scope ?? '';
    return page.flatMap(({ scope, surplus }) => (surplus > 0 ? scope : []));
  };
}

/** Oldest first, as they would have been filed. */
export async function unfiledOf(db: Sql, scope: string, limit: number): Promise<string[]> {
  const rows = await db.all<{ id: string }>(sql`
    select id from memory_passages where scope = ${scope} and number is null
    order by written_at, parent, seq, part limit ${sql.lit(limit)}`);
  return rows.map(({ id }) => id);
}

/** Their rows and their vectors stay as they are. */
export async function fileUnfiled(committer: Committer, scope: string, ids: string[]): Promise<void> {
  for (const batch of inBatches(ids, PASSAGES_PER_COMMIT)) {
    await committer.commit(async (tx) => {
      const rows = await tx.all<{
        id: string;
        text: string;
        author: string;
        part: number;
        writtenAt: number;
      }>(sql`
        select id, text, author, part, written_at from memory_passages
        where id in ${list(batch)} and number is null for update`);
      if (rows.length === 0) return;
      const passages = rows.toSorted((a, b) => batch.indexOf(a.id) - batch.indexOf(b.id));
      const first = await file(tx, scope, passages.map(filingOf));
      const numbers = passages.map(({ id }, index) => sql`when ${id} then ${sql.lit(first + index)}`);
      const asking = passages.map(({ id, text }) => sql`when ${id} then ${sql.lit(askingOf(text))}`);
      await tx.run(sql`
        update memory_passages set number = case id ${sql.join(numbers, ' ')} end, asking = case id ${sql.join(asking, ' ')} end
        where id in ${list(passages.map(({ id }) => id))}`);
    });
  }
}

/** Takes the passages that no longer exist off a scope's shelves. */
export async function pruneRemoved(committer: Committer, scope: string): Promise<void> {
  const lock = (tx: Sql): Promise<{ filed: number; nextNumber: number } | undefined> =>
    tx.first(sql`select filed, next_number from memory_scopes where scope = ${scope} for update`);

  const { removed, blocks } = await committer.commit(async (tx) => {
    const { filed = 0, nextNumber = 0 } = (await lock(tx)) ?? {};
    const { present } = await tx.one<{ present: number }>(
      sql`select count(number) as present from memory_passages where scope = ${scope}`,
    );
    return { removed: filed - present, blocks: Math.ceil(nextNumber / NUMBERS_PER_BLOCK) };
  });
  if (removed === 0) return;
  for (let block = 0; block < blocks; block++)
    await committer.commit((tx) => lock(tx).then(() => prune(tx, scope, block)));
  await committer.commit((tx) => uncount(tx, scope, removed));
}
