// The agent's answers to the dashboard.
import {
  asUnstarted,
  type CountedQuery,
  type DashboardQuery,
  decodeJson,
  type Event,
  type InboxQuery,
  partsOf,
  type SessionStatus,
  sessionKey,
  textOf,
} from '@recado/contracts';
import { type QueryHandlers, type ServiceContext, sql } from '@recado/platform';
import { cut } from '@recado/text';
import { readContacts } from './contacts.ts';
import { findCounted } from './counted.ts';
import { handoffOf, readKept } from './handoff.ts';
import { patternFor } from './pattern.ts';
import { refOf, SESSION_COLUMNS, type SessionRow } from './store.ts';

const FIRST_WORDS_CHARS = 160;
/** A first event that is larger holds an attachment, which a list of sessions should not have to read. */
const FIRST_EVENT_BYTES = 65_536;
const KEPT_SHOWN = 100;

const CONDITIONS = { inTurn: sql`turn_id is not null`, handedOff: sql`handoff is not null` };

export function dashboardQueries({
  db,
  store,
}: ServiceContext): QueryHandlers<'agent', DashboardQuery | InboxQuery | CountedQuery> {
  return {
    async 'session.find'({ apps, keys, text, only, cursor, limit }) {
      const [time, key] = cursor?.split(':') ?? [];
      const pattern = patternFor(text ?? '');
      const holdsText = (column: string): unknown => sql`${sql.id(column)} ~ ${pattern}`;
      const conditions = [
        sql`true`,
        text && sql`(${sql.join(['app', 'user_id', 'session_id'].map(holdsText), ' or ')})`,
        apps && sql`app = any(${apps})`,
        keys && sql`key = any(${keys})`,
        only && CONDITIONS[only],
        cursor && sql`(updated_at, key) < (${Number(time)}, ${key})`,
      ].filter(Boolean);
      const order = keys ? sql`array_position(${keys}::text[], key::text)` : sql`updated_at desc, key desc`;
      const rows = await db.all<SessionRow & { first: string | null }>(sql`
        select ${SESSION_COLUMNS}, (
          select event from agent_events
          where session = agent_sessions.key and seq = 1 and octet_length(event) <= ${FIRST_EVENT_BYTES}
        ) as first
        from agent_sessions where ${sql.join(conditions, ' and ')}
        order by ${order} limit ${limit + 1}`);

      const last = rows.length > limit ? rows[limit - 1] : undefined;
      return {
        sessions: rows.slice(0, limit).map((row) => ({ ...toStatus(row), opening: firstWords(row.first) })),
        next: last && `${last.updatedAt}:${last.key}`,
      };
    },

    'session.counted': (filter) => findCounted(db, filter),

    async 'session.status'(ids) {
      const row = await db.first<SessionRow>(
        sql`select ${SESSION_COLUMNS} from agent_sessions where key = ${sessionKey(ids)}`,
      );
      if (!row) return null;
      const lastFailure = await db.first<{ attempts: number; error: string }>(sql`
        select attempts, error from ${store.inbox.unfinished}
        where lane = ${row.key} and state = 'open' and error is not null order by seq limit 1`);
      return { ...toStatus(row), lastFailure };
    },

    'session.contacts': (sessions) => readContacts(db, sessions),

    'session.kept': async (ids) => (await readKept(db, sessionKey(ids), KEPT_SHOWN)).map(asUnstarted),
  };
}

function toStatus(row: SessionRow): SessionStatus {
  const { lastSeq, archivedSeq, idleAt, updatedAt } = row;
  return {
    ...refOf(row),
    lastSeq,
    archivedSeq,
    inTurn: row.turnId !== null,
    handedOff: row.handoff !== null,
    handoffReason: handoffOf(row)?.reason,
    assignee: handoffOf(row)?.assignee,
    idleAt,
    updatedAt,
  };
}

const firstWords = (event: string | null): string =>
  event === null ? '' : cut(textOf(partsOf(decodeJson(event) as Event), ' '), FIRST_WORDS_CHARS);
