import { canonicalJson, type Event, encodeJson, keyOf, ownerOf, sessionKey } from '@recado/contracts';
import { inGroups, list, type Sql, sql, type Task } from '@recado/platform';
import { clean } from '@recado/text';
import { indexSources } from './keyword-index.ts';
import { passagesOfEvents } from './passages.ts';

/** Archives and indexes the events that memory does not have yet, so archiving twice changes nothing. */
export async function archiveEvents(
  task: Task<'session.finished' | 'session.imported'>,
  db: Sql,
): Promise<void> {
  const { app, user, session, events } = task.data;
  const owner = ownerOf(task.data);
  // ADK JS reuses an id to replace an event, and imports bring ids of any quality. So content counts too.
  const sourceOf = (event: Event): string =>
    keyOf(sessionKey(task.data), event.id, canonicalJson(event.content));
  const fresh = await withoutArchived(db, new Map(events.map((event) => [sourceOf(event), event])));
  if (fresh.length === 0) return;

  const passages = passagesOfEvents(events);
  const sources = fresh.map(([key, event]) => ({
    key,
    writtenAt: millisecondsOf(event),
    texts: passages.get(event) ?? [],
  }));
  await indexSources(task, { owner, scope: owner.key, session }, sources);

  const archive = {
    appName: app,
    userId: user,
    sessionId: session,
    content: encodeJson(fresh.map(([, event]) => event)),
    textContent: sources.flatMap(({ texts }) => texts).join('\n\n'),
    eventCount: fresh.length,
    owner: owner.key,
  };
  const eventRows = fresh.map(([source, { id, author, content }]) => ({
    source,
    owner: owner.key,
    sessionId: session,
    eventId: clean(id),
    author: clean(author),
    content: encodeJson(content ?? {}),
  }));
  await task.complete(async (tx) => {
    await tx.insert('agent_memories', [archive]);
    await tx.insert('memory_events', eventRows);
  });
}

async function withoutArchived(db: Sql, events: Map<string, Event>): Promise<[string, Event][]> {
  const archived = new Set<string>();
  for (const sources of inGroups([...events.keys()], 1_000)) {
    const rows = await db.all<{ source: string }>(
      sql`select source from memory_events where source in ${list(sources)}`,
    );
    for (const { source } of rows) archived.add(source);
  }
  return [...events].filter(([source]) => !archived.has(source));
}

/** A time that no date can hold counts as 1970. */
const millisecondsOf = ({ timestamp }: Event): number =>
  new Date(Math.round(timestamp * 1000)).getTime() || 0;
