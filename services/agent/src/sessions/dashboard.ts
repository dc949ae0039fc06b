// The agent's answers to the dashboard.
import {
  type DashboardQuery,
  decodeJson,
  type Event,
  partsOf,
  type Standing,
  sessionKey,
  textOf,
} from '@recado/contracts';
import { type QueryHandlers, type ServiceContext, sql } from '@recado/platform';
import { cut } from '@recado/text';
import { findSession, refOf, SESSION_COLUMNS, type SessionRow } from './store.ts';

const OPENING_CHARS = 160;
/** A first event that is larger holds an attachment, which a list of sessions should not have to read. */
const OPENING_EVENT_BYTES = 65_536;

const CONDITIONS = { inTurn: sql`turn_id is not null`, handedOff: sql`handed_off` };

export function dashboardQueries({ db }: ServiceContext): QueryHandlers<'agent', DashboardQuery> {
  return {
    async 'session.find'({ text, only, cursor, limit }) {
      const [time, key] = cursor?.split(':') ?? [];
      const holdsText = (column: string): unknown =>
        sql`strpos(lower(${sql.id(column)}), lower(${text}::text collate "C")) > 0`;
      const conditions = [
        sql`true`,
        text && sql`(${sql.join(['app', 'user_id', 'session_id'].map(holdsText), ' or ')})`,
        only && CONDITIONS[only],
        cursor && sql`(updated_at, key) < (${Number(time)}, ${key})`,
      ].filter(Boolean);
      const rows = await db.all<SessionRow & { first: string | null }>(sql`
        select ${SESSION_COLUMNS}, (
          select event from agent_events
          where session = agent_sessions.key and seq = 1 and octet_length(event) <= ${OPENING_EVENT_BYTES}
        ) as first
        from agent_sessions where ${sql.join(conditions, ' and ')}
        order by updated_at desc, key desc limit ${limit + 1}`);

      const last = rows.length > limit ? rows[limit - 1] : undefined;
      return {
        sessions: rows.slice(0, limit).map((row) => ({ ...standingOf(row), opening: openingOf(row.first) })),
        next: last && `${last.updatedAt}:${last.key}`,
      };
    },

    async 'session.standing'(ids) {
      const row = await findSession(db, sessionKey(ids));
      if (!row) return null;
      const setback = await db.first<{ attempts: number; error: string }>(sql`
        select attempts, error from agent_inbox
        where lane = ${row.key} and state = 'open' and error is not null order by seq limit 1`);
      return { ...standingOf(row), setback };
    },
  };
}

function standingOf(row: SessionRow): Standing {
  const { lastSeq, archivedSeq, handedOff, idleAt, updatedAt } = row;
  return { ...refOf(row), lastSeq, archivedSeq, inTurn: row.turnId !== null, handedOff, idleAt, updatedAt };
}

const openingOf = (event: string | null): string =>
  event === null ? '' : cut(textOf(partsOf(decodeJson(event) as Event), ' '), OPENING_CHARS);
