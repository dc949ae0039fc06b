// A session's log: whole ADK events, append-only, ordered by sequence number and never by time.
import {
  decodeJson,
  type Event,
  encodeJson,
  type Measurement,
  type SessionRef,
  sessionKey,
} from '@recado/contracts';
import { type Later, type Sql, type Statement, sql } from '@recado/platform';
import { estimateTokens } from '../prompt/tokens.ts';
import { insertCounted } from './counted.ts';
import { withoutTemporaryState, writeState } from './state.ts';
import { SESSION_COLUMNS, type SessionRow } from './store.ts';

/** What an append may change in the session besides its log. */
export interface SessionChange {
  turnId: string | null;
  turnSeq: number | null;
  idleAt: number | null;
  trace?: string | null;
  conversation?: string | null;
  /** Those of a turn that ends. */
  measurements?: Measurement[];
}

/** Appends one or more events, and applies their state deltas. Gives the session as it then is. */
export async function appendEvents(
  tx: Sql,
  ref: SessionRef,
  given: Event[],
  change: SessionChange,
): Promise<Later<SessionRow>> {
  const events = given.map(withoutTemporaryState);
  let tokens = 0;
  const rows = events.map((event, index) => {
    const row = sql`(${index + 1}::int, ${tokens}::bigint, ${encodeJson(event)})`;
    tokens += estimateTokens(event);
    return row;
  });
  const changes = events.flatMap((event) => Object.entries(event.actions?.stateDelta ?? {}));
  await writeState(tx, ref, Object.fromEntries(changes));
  const sessions = await tx.later<SessionRow>(sql`
    with session as (
      update agent_sessions set
        last_seq = last_seq + ${events.length}, tokens = tokens + ${tokens}, updated_at = ${Date.now()},
        turn_id = ${change.turnId}, turn_seq = ${change.turnSeq}, idle_at = ${change.idleAt},
        trace = coalesce(${change.trace ?? null}, trace), conversation = coalesce(${change.conversation ?? null}, conversation)
      where key = ${sessionKey(ref)}
      returning ${SESSION_COLUMNS}
    ), logged as (
      insert into agent_events (session, seq, tokens_before, event)
      select key, last_seq - ${events.length} + place, tokens - ${tokens} + tokens_before, event
      from session, (values ${sql.join(rows)}) as added (place, tokens_before, event)
    ) ${change.measurements ? sql`, counted as (${insertCounted(sessionKey(ref), change.measurements)})` : sql``}
    select * from session`);
  return async () => (await sessions())[0] as SessionRow;
}

/** A page stops growing at this size, though it always holds one event. */
const PAGE_BYTES = 16 * 2 ** 20;

export function readPage(db: Sql, key: string, after: number, limit: number): Promise<Event[]> {
  return read(
    db,
    sql`
      select event from (
        select seq, event, sum(octet_length(event)) over (order by seq) - octet_length(event) as bytes_before
        from agent_events where session = ${key} and seq > ${after} and seq <= ${after + limit}
      ) as page
      where bytes_before < ${PAGE_BYTES} order by seq`,
  );
}

/** More than the budget is read, so that `nextCut` can see the overflow. Otherwise the window would slide on every turn. */
const READ_MARGIN = 1.25;

export interface WindowOptions {
  invocation?: string;
  /** Of a larger window only the size is read. */
  maxBytes: number;
}

/**
 * The turn in progress, the latest summary, and as much of the log as could fit the budget. The search walks back from
 * the end and stops there, so its cost does not grow with the session. Only a retry looks further, for the events of
 * the `invocation` that it goes on with.
 */
export async function readWindow(
  db: Sql,
  key: string,
  budget: number,
  { invocation, maxBytes }: WindowOptions,
): Promise<Later<{ bytes: number; events?: Event[] }>> {
  const firstToFit = sql`
    select seq + 1 from agent_events where session = key and tokens_before < tokens - ${Math.ceil(budget * READ_MARGIN)}
    order by seq desc limit 1`;
  const first = sql`select least(turn_seq, coalesce((${firstToFit}), 1)) from agent_sessions where key = ${key}`;
  const retried = invocation ? sql`or ${has('invocationId', invocation)}` : sql``;
  const inWindow = sql`seq >= (${first}) ${retried}`;
  const bytes = sql`sum(octet_length(event)) over ()`;
  const reading = await db.later<{ bytes: number; event: string }>(sql`
    select ${bytes} as bytes, case when ${bytes} <= ${maxBytes} then event end as event from (
      select seq, event from agent_events where session = ${key} and (${inWindow})
      union all
      select seq, event from agent_summaries join agent_events using (session)
      where session = ${key} and seq = event_seq and not (${inWindow})
    ) as in_window order by seq`);
  return async () => {
    const rows = await reading();
    const bytes = rows[0]?.bytes ?? 0;
    return {
      bytes,
      events: bytes > maxBytes ? undefined : rows.map(({ event }) => decodeJson(event) as Event),
    };
  };
}

/** At least the events that this invocation's window held just before event number `seq`. */
export function readWindowBefore(
  db: Sql,
  key: string,
  budget: number,
  seq: number,
  invocation: string,
): Promise<Event[]> {
  const before = sql`from agent_events where session = ${key} and seq < ${seq}`;
  const start = sql`select min(tokens_before) ${before} and ${has('invocationId', invocation)}`;
  return read(
    db,
    sql`
      select event ${before}
      and (tokens_before >= (${start}) - ${Math.ceil(budget * READ_MARGIN)} or strpos(event, '"summaryBefore":') > 0)
      order by seq`,
  );
}

export async function findEvent(
  db: Sql,
  key: string,
  id: string,
): Promise<{ seq: number; event: Event } | undefined> {
  const rows = await db.all<{ seq: number; event: string }>(
    sql`select seq, event from agent_events where session = ${key} and ${has('id', id)}`,
  );
  return rows
    .map(({ seq, event }) => ({ seq, event: decodeJson(event) as Event }))
    .find(({ event }) => event.id === id);
}

/** A text search, so it also matches a nested field of that name. */
const has = (field: string, value: string): Statement =>
  sql`strpos(event, ${`"${field}":${encodeJson(value)}`}) > 0`;

async function read(db: Sql, statement: Statement): Promise<Event[]> {
  const rows = await db.all<{ event: string }>(statement);
  return rows.map(({ event }) => decodeJson(event) as Event);
}
