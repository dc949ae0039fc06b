// The problems that a service has had, kept so that an operator can see them after they have ended.
import { keyOf, type PastProblem, type ServiceName } from '@recado/contracts';
import { cut, DAY_MS } from '@recado/text';
import { type Sql, sql } from '../database/sql.ts';

export const HISTORY_MS = 7 * DAY_MS;
/** A problem that comes and goes must not crowd out the others. */
const KEPT_OF_A_CAUSE = 10;
const MOST_READ = 200;
const DETAIL_CHARS = 1_000;

/** A copy saves a lasting problem this often. One that no copy has saved for three times as long has ended. */
export const SAVE_EVERY_MS = 10_000;

/** Saving a problem again moves its end. */
export async function saveProblem(db: Sql, service: ServiceName, past: PastProblem): Promise<void> {
  const { cause, kind, since, until: seenAt, isOver } = past;
  const table = `${service}_problems`;
  const detail = cut(past.detail, DETAIL_CHARS);
  await db.insert(table, [{ id: keyOf(cause, since), cause, kind, detail, since, seenAt, isOver }], {
    key: 'id',
    set: sql`detail = ${detail}, seen_at = ${seenAt}, is_over = ${isOver}`,
  });
  if (!isOver) return;
  const ofCause = sql`from ${sql.id(table)} where cause = ${cause}`;
  const oldestKept = sql`select since ${ofCause} order by since desc limit 1 offset ${sql.lit(KEPT_OF_A_CAUSE - 1)}`;
  await db.run(sql`delete ${ofCause} and since < (select since from (${oldestKept}) as oldest)`);
}

export async function readProblemHistory(db: Sql, service: ServiceName): Promise<PastProblem[]> {
  const now = Date.now();
  const rows = await db.all<Omit<PastProblem, 'until'> & { seenAt: number }>(sql`
    select cause, kind, detail, since, seen_at, is_over from ${sql.id(`${service}_problems`)}
    where seen_at > ${now - HISTORY_MS} order by seen_at desc limit ${sql.lit(MOST_READ)}`);
  return rows.map(({ seenAt, isOver, ...row }) => ({
    ...row,
    until: seenAt,
    isOver: Boolean(isOver) || seenAt < now - 3 * SAVE_EVERY_MS,
  }));
}

/** Two details have one cause if they differ only in words with digits, such as counts and times. A quoted name counts. */
export const causeOf = (detail: string): string => keyOf(detail.replace(/(?<!\S)(?!")\S*\d\S*/g, ''));
