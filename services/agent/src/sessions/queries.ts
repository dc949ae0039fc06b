import {
  type Answer,
  type CountedQuery,
  type DashboardQuery,
  decodeJson,
  type Event,
  type InboxQuery,
  type JsonObject,
  keyOf,
  ownerOf,
  type PlaybackQuery,
  Refusal,
  type Session,
  sessionKey,
  userKey,
} from '@recado/contracts';
import {
  type PreparedApps,
  type QueryHandlers,
  readNow,
  type ServiceContext,
  type Sql,
  sql,
  type Transaction,
} from '@recado/platform';
import { type App, idleTime, withoutModel } from '../app.ts';
import { deleteSession } from './deletion.ts';
import { appendEvents } from './log.ts';
import { rebuildPrompt } from './prompts.ts';
import { readState, readStates, readUserState, writeState } from './state.ts';
import { createSession, findSession, listSessions, lockSession, refOf, type SessionRow } from './store.ts';

export function sessionQueries(
  apps: PreparedApps<App>,
  context: ServiceContext,
): Omit<
  QueryHandlers<'agent'>,
  DashboardQuery | InboxQuery | CountedQuery | PlaybackQuery | 'apps.checkTurns'
> {
  const { db, bus, store } = context;

  async function appendOutsideTurn(tx: Transaction, row: SessionRow, events: Event[]): Promise<number> {
    const idleAt = idleTime(withoutModel(row.app, context.apps.get(row.app)));
    await appendEvents(tx, refOf(row), events, { turnId: null, turnSeq: null, idleAt });
    tx.afterCommit(() => bus.notify('appended', row.key, {}));
    return row.lastSeq + events.length;
  }

  async function listPage(
    of: Parameters<typeof listSessions>[1],
    after: number,
    limit: number,
  ): Promise<{ sessions: (Session & { generation: number })[]; next?: number }> {
    const rows = await listSessions(db, of, after, limit + 1);
    const page = rows.slice(0, limit);
    const states = await readStates(db, page.map(refOf));
    const sessions = page.map((row, at) => ({
      ...asAdkSession(row, states[at] ?? {}, []),
      generation: row.generation,
    }));
    return { sessions, next: rows.length > limit ? rows[limit - 1]?.number : undefined };
  }

  return {
    async 'session.read'({ after, limit, maxBytes, omitsState, ...ref }) {
      await store.requireGeneration(ownerOf(ref));
      const row = await findSession(db, sessionKey(ref));
      if (!row) return null;
      const upTo = Math.min(after + limit, row.lastSeq);
      const { events, leftOut } = await readFitting(db, row.key, after, upTo, maxBytes);
      const state = omitsState ? {} : await readNow(readState(db, ref));
      const logId = keyOf('log', row.key, row.number);
      return { session: asAdkSession(row, state, events), logId, lastSeq: row.lastSeq, leftOut };
    },

    async 'session.lengths'({ keys }) {
      const rows = await db.all<SessionRow>(
        sql`select key, last_seq from agent_sessions where key = any(${keys})`,
      );
      const lengths = new Map(rows.map(({ key, lastSeq }) => [key, lastSeq]));
      return keys.map((key) => lengths.get(key) ?? 0);
    },

    async 'session.list'({ after, limit, ...ref }) {
      await store.requireGeneration(ownerOf(ref));
      return listPage({ owner: userKey(ref) }, after, limit);
    },

    'session.listAll': ({ app, after, limit }) => listPage({ app }, after, limit),

    'prompt.shown': (asked) => apps.use(asked.app, undefined, (app) => rebuildPrompt(db, app, asked)),

    async 'user.state'(ref) {
      await store.requireGeneration(ownerOf(ref));
      return { state: await readNow(readUserState(db, ref)) };
    },

    'session.create': ({ state, events = [], ...ref }) =>
      store.writeAs(ownerOf(ref), async (tx) => {
        const row = await createSession(tx, ref);
        if (!row) return { created: false };
        await writeState(tx, ref, state);
        if (events.length > 0) await appendOutsideTurn(tx, row, events);
        return { created: true };
      }),

    'session.delete': (ref) =>
      store.writeAs(ownerOf(ref), async (tx) => {
        const row = await lockSession(tx, sessionKey(ref));
        refuseDuringTurn(row);
        await deleteSession(tx, context, ref, row);
        const doneSeq = await store.inbox.doneSeq(tx, sessionKey(ref));
        return { deleted: row && { number: row.number, updatedAt: row.updatedAt }, doneSeq };
      }),

    'facts.received': ({ after }) => store.inbox.receivedAfter(db, after),

    'session.append': ({ event, after, ...ref }) =>
      store.writeAs(ownerOf(ref), async (tx) => {
        const row = await lockSession(tx, sessionKey(ref));
        if (!row) throw new Refusal('not-found', 'The session does not exist. Create it with PUT.');
        refuseDuringTurn(row);
        if (after !== row.lastSeq) {
          throw new Refusal(
            'stale-session',
            `"after" is ${after}, but the last event is number ${row.lastSeq}.`,
          );
        }
        if (event.partial) return { seq: row.lastSeq };
        return { seq: await appendOutsideTurn(tx, row, [event]) };
      }),
  };
}

/** Of the events that do not fit, only the sizes are read. */
async function readFitting(
  db: Sql,
  key: string,
  after: number,
  upTo: number,
  maxBytes: number,
): Promise<{ events: Event[] } & Pick<NonNullable<Answer<'session.read'>>, 'leftOut'>> {
  const rows = await db.all<{ event: string | null; bytes: number }>(sql`
    select octet_length(event) as bytes,
      case when sum(octet_length(event)) over (order by seq) <= ${maxBytes} then event end as event
    from agent_events where session = ${key} and seq > ${after} and seq <= ${upTo} order by seq`);
  const sizes = rows.flatMap(({ event, bytes }) => (event === null ? bytes : []));
  return {
    events: rows.flatMap(({ event }) => (event === null ? [] : (decodeJson(event) as Event))),
    leftOut: { bytes: sizes.reduce((sum, bytes) => sum + bytes, 0), firstBytes: sizes[0] ?? 0 },
  };
}

function asAdkSession(row: SessionRow, state: JsonObject, events: Event[]): Session {
  const lastUpdateTime = row.updatedAt / 1000;
  return { id: row.sessionId, appName: row.app, userId: row.userId, state, events, lastUpdateTime };
}

function refuseDuringTurn(session: SessionRow | undefined): void {
  if (session?.turnId) throw new Refusal('turn-in-progress', 'Wait for the turn to end, or cancel it.');
}
