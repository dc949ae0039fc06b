import { randomUUID } from 'node:crypto';
import {
  type AppendEventRequest,
  BaseSessionService,
  type CreateSessionRequest,
  type DeleteSessionRequest,
  type Event,
  type GetSessionRequest,
  type ListSessionsRequest,
  type ListSessionsResponse,
  type Session,
} from '@google/adk';
import type { Session as Stored } from '@recado/contracts';
import { RecadoError } from '../client/error.ts';
import { appPath, sessionPath, userPath } from '../client/paths.ts';
import { Connection, type RecadoOptions } from './connection.ts';
import { fromLog, inMilliseconds, toStored } from './events.ts';

/**
 * The length of the stored log when this session object last saw it, which may differ from `events.length`.
 * Each append waits for the one before, so that the agents of one run cannot make each other's session stale.
 */
const seen = new WeakMap<Session, Promise<number>>();

/** Keeps an ADK Runner's sessions in Recado. */
export class RecadoSessionService extends BaseSessionService {
  readonly #recado: Connection;

  constructor(options: RecadoOptions = {}) {
    super();
    this.#recado = new Connection(options);
  }

  override async createSession(request: CreateSessionRequest): Promise<Session> {
    const session = await this.#create(request);
    if (!session) throw new RecadoError(`The session ${request.sessionId} already exists.`, 409);
    return session;
  }

  /** Unlike the inherited method, this is safe for first messages that arrive together. */
  override async getOrCreateSession(request: CreateSessionRequest): Promise<Session> {
    const sessionId = request.sessionId || randomUUID();
    const named = { ...request, sessionId };
    return (await this.getSession(named)) ?? (await this.#create(named)) ?? this.getOrCreateSession(named);
  }

  override async getSession({
    appName,
    userId,
    sessionId,
    config,
  }: GetSessionRequest): Promise<Session | undefined> {
    const pages = await this.#recado
      .pages<Stored>(sessionPath({ app: appName, user: userId, session: sessionId }))
      .catch((error: unknown) => {
        if (error instanceof RecadoError && error.status === 404) return [];
        throw error;
      });
    const last = pages.at(-1);
    if (!last) return undefined;

    const session = fromStored({ ...last, events: pages.flatMap(({ events }) => events) });
    const { numRecentEvents, afterTimestamp } = config ?? {};
    if (numRecentEvents) session.events = session.events.slice(-numRecentEvents);
    if (afterTimestamp)
      session.events = session.events.filter(({ timestamp }) => timestamp >= afterTimestamp);
    return session;
  }

  override async listSessions(request: ListSessionsRequest): Promise<ListSessionsResponse> {
    const { appName, userId, order } = request;
    const owner = userId === undefined ? appPath(appName) : userPath({ app: appName, user: userId });
    const pages = await this.#recado.pages<{ sessions: Stored[] }>(`${owner}/sessions?limit=1000`);
    const sessions = pages.flatMap((page) => page.sessions.map(fromStored));
    if (order) sessions.sort((a, b) => (a.lastUpdateTime - b.lastUpdateTime) * (order === 'asc' ? 1 : -1));
    return paginate(sessions, request);
  }

  override async deleteSession({ appName, userId, sessionId }: DeleteSessionRequest): Promise<void> {
    await this.#recado.send('DELETE', sessionPath({ app: appName, user: userId, session: sessionId }));
  }

  /** Throws a `RecadoError` with the code `stale-session`, and changes nothing, if another writer has appended meanwhile. */
  override async appendEvent({ session, event }: AppendEventRequest): Promise<Event> {
    if (event.partial) return event;
    const path = `${sessionPath({ app: session.appName, user: session.userId, session: session.id })}/events`;
    const before = seen.get(session) ?? Promise.resolve(session.events.length);
    const appended = before.then(async (after) => {
      const { answer } = await this.#recado.send<{ seq: number }>('POST', path, {
        event: toStored(event),
        after,
      });
      await super.appendEvent({ session, event });
      session.lastUpdateTime = event.timestamp;
      return answer.seq;
    });
    seen.set(
      session,
      appended.catch(() => before),
    );
    await appended;
    return event;
  }

  /** Returns undefined if the session already exists. */
  async #create({ appName, userId, sessionId, state }: CreateSessionRequest): Promise<Session | undefined> {
    const path = sessionPath({ app: appName, user: userId, session: sessionId || randomUUID() });
    const { status, answer } = await this.#recado.send<Stored>('PUT', path, { state });
    return status === 201 ? fromStored(answer) : undefined;
  }
}

function fromStored(stored: Stored): Session {
  const session = {
    ...stored,
    events: fromLog(stored.events),
    // Set as `appendEvent` sets it, so that a session that is read again equals the one that was written.
    lastUpdateTime: inMilliseconds(stored.events.at(-1)?.timestamp ?? stored.lastUpdateTime),
  };
  seen.set(session, Promise.resolve(stored.events.length));
  return session;
}

function paginate(all: Session[], { limit, page, offset = 0 }: ListSessionsRequest): ListSessionsResponse {
  const totalItems = all.length;
  if (limit === undefined)
    return {
      sessions: all.slice(offset),
      page: 1,
      limit: totalItems,
      totalItems,
      totalPages: Math.min(totalItems, 1),
    };
  const start = page === undefined ? offset : (page - 1) * limit;
  return {
    sessions: all.slice(start, start + limit),
    page: page ?? (limit && Math.floor(start / limit)) + 1,
    limit,
    totalItems,
    totalPages: limit && Math.ceil(totalItems / limit),
  };
}
