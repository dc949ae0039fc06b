// An export joins the agent's logs with memory's archive. It holds one page of events at a time.
import {
  type Answer,
  canonicalJson,
  type Event,
  encodeJson,
  type JsonObject,
  keyOf,
  type Session,
  type SessionRef,
  type TurnInput,
  type UserRef,
} from '@recado/contracts';
import type { Bus, ServiceContext } from '@recado/platform';
import { exportedFeedback } from '../inputs/feedback.ts';
import { pendingInputs } from '../inputs/pending.ts';
import { exportedWaits } from '../waits/store.ts';
import { exportedProfile } from './profile.ts';

const PAGE = 500;
const SAID = ['parts', 'text', 'author', 'call', 'decision', 'result'];

/** Where a session is held: in these rows of the archive, and in the agent's log. */
interface Holding {
  rows?: number[];
  isLive?: boolean;
}

/** Resolves once both services have answered, so that a silent one is an error and not half a document. */
export async function exportUser(context: ServiceContext, user: UserRef): Promise<AsyncIterable<string>> {
  const { bus } = context;
  const held = new Map<string, Holding>();
  const kept: JsonObject[] = [];
  // Upstream first: a message that ends meanwhile is then found in the log, and a session that leaves it in the archive.
  const pending = await pendingInputs(context.db, { app: user.app, user: user.user });
  for (let after: number | undefined = 0; after !== undefined; ) {
    const page: Answer<'session.list'> = await bus.ask('session.list', {
      ...user,
      after,
      limit: PAGE,
      withKept: true,
    });
    for (const { id } of page.sessions) held.set(id, { isLive: true });
    for (const input of page.kept ?? []) if ('messageId' in input) kept.push(asExported(input));
    after = page.next;
  }
  for (const { session, rows } of await bus.ask('archive.list', user))
    held.set(session, { ...held.get(session), rows });
  const [profile, waits, feedback] = await Promise.all([
    exportedProfile(context, user),
    exportedWaits(context.db, user),
    exportedFeedback(context.db, user),
  ]);
  return writeUser(bus, user, held, pending, { ...(kept.length > 0 && { kept }), profile, waits, feedback });
}

async function* writeUser(
  bus: Bus,
  user: UserRef,
  held: Map<string, Holding>,
  pending: AsyncIterable<TurnInput>,
  beside: JsonObject,
): AsyncGenerator<string> {
  yield '{"sessions":[';
  for (const [index, session] of [...held.keys()].sort().entries()) {
    yield index === 0 ? '\n' : ',\n';
    yield* writeSession(bus, { ...user, session }, held.get(session) ?? {});
  }
  let count = 0;
  for await (const input of pending)
    yield `${count++ === 0 ? '\n],"pending":[' : ','}\n${encodeJson(asExported(input))}`;
  const rest = encodeJson(beside).slice(1);
  yield `\n]${rest === '}' ? '' : ','}${rest}\n`;
}

/** Without its state, which may have `temp:` names. */
function asExported(input: TurnInput): JsonObject {
  const { session, messageId, kind, receivedAt } = input;
  const said = Object.entries(input).filter(([name]) => SAID.includes(name));
  return {
    sessionId: session,
    id: messageId,
    kind,
    receivedAt: new Date(receivedAt).toISOString(),
    ...Object.fromEntries(said),
  };
}

/** The archive comes first. It is the older part of the log, or all that is left of it. */
async function* writeSession(bus: Bus, ref: SessionRef, { rows, isLive }: Holding): AsyncGenerator<string> {
  const log = new ExportedLog();
  yield `${encodeJson({ id: ref.session, appName: ref.app, userId: ref.user }).slice(0, -1)},"events":[`;
  for (const row of rows ?? []) yield log.write(await bus.ask('archive.read', { ...ref, row }));

  let live: Session | undefined;
  for (let after = 0, more = isLive; more; ) {
    const page = await bus.ask('session.read', { ...ref, after, limit: PAGE });
    if (!page) break;
    live = page.session;
    yield log.write(live.events);
    after += live.events.length;
    more = after < page.lastSeq;
  }

  const imported = rows ? await bus.ask('archive.head', ref) : {};
  // `app:` state is every user's, so an export has only what this session's own events put there.
  const own = { ...namesIn(log.state, true), ...imported.state, ...namesIn(live?.state ?? {}, false) };
  const state = live ? own : (imported.state ?? log.state);
  const lastUpdateTime = live?.lastUpdateTime ?? imported.lastUpdateTime ?? log.lastTime;
  yield `],${encodeJson({ state, lastUpdateTime }).slice(1)}`;
}

const namesIn = (state: JsonObject, ofApp: boolean): JsonObject =>
  Object.fromEntries(Object.entries(state).filter(([name]) => name.startsWith('app:') === ofApp));

/** Writes each event once, and works out what the events alone say of their session. */
class ExportedLog {
  readonly state: JsonObject = Object.create(null);
  lastTime = 0;
  readonly #written = new Set<string>();

  write(events: Event[]): string {
    let text = '';
    for (const event of events) {
      const key = keyOf(event.id, canonicalJson(event.content));
      if (this.#written.has(key)) continue;
      text += `${this.#written.size === 0 ? '' : ','}${encodeJson(event)}`;
      this.#written.add(key);
      Object.assign(this.state, event.actions?.stateDelta);
      this.lastTime = Math.max(this.lastTime, event.timestamp);
    }
    return text;
  }
}
