// A replay reads a finished session's events from its log. Deleting the session leaves its archive in memory, so the
// archived events are then set aside for as long as a replay may ask for them, or until the session is forgotten.
import {
  decodeJson,
  type Event,
  encodeJson,
  type FactData,
  keyOf,
  type SessionIds,
  sessionKey,
  userKey,
} from '@recado/contracts';
import { type ByReference, type Sql, sql } from '@recado/platform';
import { readPage } from './log.ts';
import { refOf, type SessionRow } from './store.ts';

type FinishedReference = Omit<FactData<'session.finished'>, 'events'> & { eventIds: string[] };

const PAGE = 500;

const asideKey = (ids: SessionIds, seq: number, eventId: string): string =>
  keyOf(sessionKey(ids), seq, eventId);

export const finishedByReference: ByReference<'session.finished', FinishedReference> = {
  toReference: ({ events, ...finished }) => ({ ...finished, eventIds: events.map(({ id }) => id) }),

  async load(tx, { eventIds, ...finished }) {
    const { firstSeq } = finished;
    const keys = eventIds.map((id, at) => asideKey(finished, firstSeq + at, id));
    const rows = await tx.all<{ seq: number; event: string }>(sql`
      select seq, event from agent_events
      where session = ${sessionKey(finished)} and seq >= ${firstSeq} and seq < ${firstSeq + eventIds.length}
      union all select seq, event from agent_deleted_events where key = any(${keys})
      order by seq`);
    // The log may by now be that of a later session with the same id.
    const found = new Map(
      rows
        .map(({ seq, event }) => [seq, decodeJson(event) as Event] as const)
        .filter(([seq, { id }]) => id === eventIds[seq - firstSeq]),
    );
    return found.size > 0
      ? { ...finished, firstSeq: Math.min(...found.keys()), events: [...found.values()] }
      : undefined;
  },
};

/** Runs before the log is deleted. */
export async function setArchivedAside(tx: Sql, session: SessionRow): Promise<void> {
  const { key, archivedSeq, updatedAt } = session;
  const { forgottenAt } = await tx.one<{ forgottenAt: number }>(
    sql`select forgotten_at from agent_sessions where key = ${key}`,
  );
  for (let after = 0; after < archivedSeq; ) {
    const page = await readPage(tx, key, after, Math.min(PAGE, archivedSeq - after));
    for (const event of page) {
      after++;
      if (writtenAt(event, updatedAt) > forgottenAt)
        await setAside(tx, refOf(session), after, event, updatedAt);
    }
  }
}

export function setAside(tx: Sql, ids: SessionIds, seq: number, event: Event, usedAt: number): Promise<void> {
  const whose = { owner: userKey(ids), session: sessionKey(ids), app: ids.app, userId: ids.user };
  const row = {
    key: asideKey(ids, seq, event.id),
    ...whose,
    seq,
    event: encodeJson(event),
    writtenAt: writtenAt(event, usedAt),
    usedAt,
  };
  return tx.insert('agent_deleted_events', [row], { key: 'key' });
}

/** A client that appends an event may give it any time. */
const writtenAt = ({ timestamp }: Event, latest: number): number =>
  Math.max(1, Math.min(Math.floor(timestamp * 1000), latest));
