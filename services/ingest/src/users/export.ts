// An export joins the agent's logs with memory's archive, and adds the lists that tables declare. It holds one page at a time.
import {
  type Answer,
  canonicalJson,
  type Event,
  EXPORTING_SERVICES,
  encodeJson,
  type JsonObject,
  keyOf,
  type ServiceName,
  type Session,
  type SessionRef,
  type UserRef,
} from '@recado/contracts';
import type { Bus, ServiceContext } from '@recado/platform';
import { exportedProfile } from './profile.ts';

const PAGE = 500;

/** Where a session's events are: in these rows of memory's archive, in the agent's log, or both. */
interface Sources {
  rows?: number[];
  isLive?: boolean;
}

type List = Answer<'ingest.listExport'>[number] & { service: ServiceName };

/** Resolves once every service has answered, so that a silent one is an error and not half a document. */
export async function exportUser(context: ServiceContext, user: UserRef): Promise<AsyncIterable<string>> {
  const { bus } = context;
  // Upstream first: a message that ends meanwhile is then found in the log, and a session that leaves it in the archive.
  const lists: List[] = [];
  for (const service of EXPORTING_SERVICES)
    for (const list of await bus.ask(`${service}.listExport`, user)) lists.push({ ...list, service });
  const held = new Map<string, Sources>();
  for (let after: number | undefined = 0; after !== undefined; ) {
    const page: Answer<'session.list'> = await bus.ask('session.list', { ...user, after, limit: PAGE });
    for (const { id } of page.sessions) held.set(id, { isLive: true });
    after = page.next;
  }
  for (const { session, rows } of await bus.ask('archive.list', user))
    held.set(session, { ...held.get(session), rows });
  const profile = await exportedProfile(context, user);

  return (async function* (): AsyncGenerator<string> {
    yield '{"sessions":[';
    for (const [index, session] of [...held.keys()].sort().entries()) {
      yield index === 0 ? '\n' : ',\n';
      yield* writeSession(bus, { ...user, session }, held.get(session) ?? {});
    }
    yield '\n]';
    for (const list of lists) yield* writeList(bus, user, list);
    yield profile ? `,"profile":${encodeJson(profile)}}\n` : '}\n';
  })();
}

/** A list with no items is left out. */
async function* writeList(
  bus: Bus,
  user: UserRef,
  { service, table, as, pages }: List,
): AsyncGenerator<string> {
  let count = 0;
  for (const keys of pages)
    for (const item of await bus.ask(`${service}.readExport`, { ...user, table, keys }))
      yield `${count++ === 0 ? `,${encodeJson(as)}:[` : ','}\n${encodeJson(item)}`;
  if (count > 0) yield '\n]';
}

/** The archive comes first. It is the older part of the log, or all that is left of it. */
async function* writeSession(bus: Bus, ref: SessionRef, { rows, isLive }: Sources): AsyncGenerator<string> {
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
