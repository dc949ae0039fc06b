// Reads an app's recent sessions from the agent's own tables, as recordings.
import { type Ask, decodeJson, type Event, type RecentTurns, type Session } from '@recado/contracts';
import { MIB, readNow, type ServiceContext, type Sql, sql } from '@recado/platform';
import { readState } from '../sessions/state.ts';
import { refOf, SESSION_COLUMNS, type SessionRow } from '../sessions/store.ts';
import { Selection, toListed } from './selection.ts';

/** Of a longer session, only the end is read. */
const SESSION_EVENTS = 5_000;
const SESSION_BYTES = 16 * MIB;
/** One search reads no more than this. */
const MAX_SESSIONS = 500;
const MAX_BYTES = 64 * MIB;

export async function readRecording(db: Sql, row: SessionRow): Promise<{ session: Session; bytes: number }> {
  const rows = await db.all<{ event: string; bytes: number }>(sql`
    select event, bytes from (
      select seq, event, sum(octet_length(event)) over (order by seq desc) as bytes
      from agent_events where session = ${row.key} and seq > ${row.lastSeq - SESSION_EVENTS}
    ) as tail
    where bytes <= ${SESSION_BYTES} order by seq`);
  const session = {
    id: row.sessionId,
    appName: row.app,
    userId: row.userId,
    state: await readNow(readState(db, refOf(row))),
    events: rows.map(({ event }) => decodeJson(event) as Event),
    lastUpdateTime: row.updatedAt / 1000,
  };
  return { session, bytes: rows[0]?.bytes ?? 0 };
}

/** Reads one session at a time, newest first, until no older one can have a turn that would be picked. */
export async function findRecentTurns(
  { db, bus }: ServiceContext,
  { app, ...criteria }: Ask<'playback.find'>,
): Promise<RecentTurns> {
  const rows = await db.all<SessionRow>(sql`
    select ${SESSION_COLUMNS} from agent_sessions
    where app = ${app} and updated_at >= ${Math.floor(criteria.since * 1000)} and last_seq > 0
    order by updated_at desc limit ${MAX_SESSIONS + 1}`);
  const selection = new Selection(criteria);
  let count = 0;
  let bytes = 0;
  for (const row of rows.slice(0, MAX_SESSIONS)) {
    if (bytes >= MAX_BYTES || selection.isFullSince(row.updatedAt / 1000)) break;
    count++;
    const ref = refOf(row);
    const [{ generation }, { feedback }] = await Promise.all([
      bus.ask('user.present', ref),
      bus.ask('messages.ofSession', ref),
    ]);
    // The user was erased, and the agent has not heard of it yet.
    if (generation > row.generation) continue;
    const read = await readRecording(db, row);
    bytes += read.bytes;
    const ratings = feedback.toReversed().map((rating) => ({ ...rating, sessionId: row.sessionId }));
    selection.add({ sessions: [read.session], ratings });
  }
  const turns = selection.picked
    .map(toListed)
    .sort((a, b) => b.time.localeCompare(a.time) || b.turn - a.turn);
  return { turns, leftOut: selection.leftOut, hasOlder: count < rows.length };
}
