import { decodeJson, type FeedEvent, type FeedEventType, Refusal } from '@recado/contracts';
import { type Apps, type Database, MIB, type Sql, type Statement, sql } from '@recado/platform';
import { type Cursor, isTooOld } from './cursor.ts';
import { hasUnplaced, placeEvents } from './places.ts';
import { keptSince } from './tables.ts';

/** A page ends with the event that takes it past this size. */
const PAGE_BYTES = 4 * MIB;

interface Row {
  key: string;
  type: FeedEventType;
  occurredAt: number;
  data: string;
  outcome: string | null;
}

type Listed = Pick<Row, 'key'> & { place: number; recordedAt: number; bytes: number };

const OUTCOME: Statement = sql`(select outcome from ingest_messages where key = event.outcome_of)`;

/** Leaves out those that have been deleted. */
export async function readEvents(db: Sql, ids: string[]): Promise<FeedEvent[]> {
  if (ids.length === 0) return [];
  const rows = await db.all<Row>(sql`
    select key, type, occurred_at, data, ${OUTCOME} as outcome from ingest_events as event
    where key = any(${ids}) order by place`);
  return rows.map(({ key, type, occurredAt, data, outcome }) => ({
    id: key,
    type,
    timestamp: new Date(occurredAt).toISOString(),
    data: { ...(decodeJson(data) as object), ...(outcome && JSON.parse(outcome)) },
  }));
}

/** Without a cursor it starts at the oldest event that is kept. */
export async function readPage(
  db: Database,
  apps: Apps,
  { app, after, limit }: { app: string; after?: Cursor; limit: number },
): Promise<{ events: FeedEvent[]; next: Cursor }> {
  const now = Date.now();
  const from = after?.place ?? 0;
  if (await hasUnplaced(db, app)) await placeEvents(db, app);
  const listed = await db.all<Listed>(sql`
    select key, place, recorded_at, octet_length(data) + coalesce(
      (select octet_length(outcome) from ingest_messages where key = event.outcome_of), 0) as bytes
    from ingest_events as event where app = ${app} and place > ${from} order by place limit ${limit + 1}`);
  if (after && isTooOld(after, keptSince(apps, app), listed[0]))
    throw new Refusal(
      'cursor-too-old',
      'Events after this cursor may have been deleted for their age. Ask without "after" to start at the oldest that is kept.',
    );

  const page = fitting(listed.slice(0, limit));
  const next = { place: page.at(-1)?.place ?? from, unreadSince: listed[page.length]?.recordedAt ?? now };
  const keys = page.map(({ key }) => key);
  return { events: await readEvents(db, keys), next };
}

function fitting(listed: Listed[]): Listed[] {
  let total = 0;
  return listed.filter(({ bytes }) => {
    total += bytes;
    return total - bytes < PAGE_BYTES;
  });
}

/** For a reader that waits. The reads of all who ask at the same moment share a round trip. */
export async function hasEventsAfter(
  { polling }: Database,
  app: string,
  { place }: Cursor,
): Promise<boolean> {
  const next = sql`select 1 from ingest_events where app = ${app} and place > ${place} order by place limit 1`;
  const [isUnplaced, placed] = await Promise.all([hasUnplaced(polling, app), polling.first(next)]);
  return isUnplaced || placed !== undefined;
}
