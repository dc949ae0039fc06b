import { type Event, ownerOf, type SessionRef, sessionKey } from '@recado/contracts';
import { inBatches, list, type Sql, sql, type Task, type Transaction } from '@recado/platform';
import { clean } from '@recado/text';
import {
  type Committer,
  indexSources,
  passageIdsOf,
  removePassages,
  type Source,
} from '../index/keywords.ts';
import { passagesOfEvents } from '../index/passages.ts';
import { contentBeside, hasAttachments } from './attachments.ts';
import { sourceKey } from './events.ts';
import { addRow } from './rows.ts';
import { timeZonesOf } from './time-zones.ts';

type EventSource = Source & { event: Event; timeZone?: string };

const EVENTS_PER_STATEMENT = 500;

/** Archives and indexes the events that memory does not have yet, so archiving twice changes nothing. */
export async function archiveEvents(
  task: Task<'session.finished' | 'session.imported'>,
  db: Sql,
  wanted: (Event | undefined)[],
  withRow: (tx: Transaction) => Promise<void>,
): Promise<void> {
  const { data } = task;
  const sources = toSources(data, wanted, data.firstSeq);
  const archived = await knownSeqs(db, sources);
  const fresh = sources.filter(({ key }) => !archived.has(key));
  if (fresh.length === 0) return;

  await indexPassages(task, data, fresh);
  const events = fresh.map(({ event }) => event);
  const text = fresh.flatMap(({ texts }) => texts).join('\n\n');
  await task.commit(async (tx) => {
    await withRow(tx);
    await addRow(tx, task, events, text);
    const added = sql`select max(id) as id from agent_memories where owner = ${ownerOf(data).key} and fact_id = ${task.id}`;
    await addEvents(
      tx,
      data,
      fresh,
      events.some(hasAttachments) ? (await tx.one<{ id: number }>(added)).id : null,
    );
  });
}

/**
 * Indexes the events of an existing `agent_memories` row again. They stay searchable meanwhile. A known event keeps its
 * place in the session, and the others follow the last known one.
 */
export async function indexArchived(
  db: Sql,
  committer: Committer,
  ref: SessionRef,
  events: Event[],
  rowId: number | null,
): Promise<void> {
  const owner = ownerOf(ref).key;
  const { lastSeq } = await db.one<{ lastSeq: number }>(sql`
    select coalesce(max(seq), 0) as last_seq from memory_events
    where owner = ${owner} and session_id = ${ref.session}`);

  for (const group of inBatches(toSources(ref, events, lastSeq + 1), EVENTS_PER_STATEMENT)) {
    const seqs = await knownSeqs(db, group);
    const sources = group.map((source) => ({ ...source, seq: seqs.get(source.key) ?? source.seq }));
    await indexPassages(committer, ref, sources);
    await committer.commit(async (tx) => {
      const keys = sources.map(({ key }) => key);
      await removePassagesOf(tx, ref, keys, new Set(sources.flatMap(passageIdsOf)));
      await tx.run(sql`delete from memory_events where source in ${list(keys)}`);
      await addEvents(tx, ref, sources, rowId);
    });
  }
}

/** Takes archived events out of search, vectors included. The caller deals with their `agent_memories` row. */
export async function unindexArchived(tx: Transaction, ref: SessionRef, events: Event[]): Promise<void> {
  for (const group of inBatches(events, EVENTS_PER_STATEMENT)) {
    const keys = group.map((event) => sourceKey(ref, event));
    await removePassagesOf(tx, ref, keys);
    await tx.run(sql`delete from memory_events where source in ${list(keys)}`);
  }
}

/** An undefined event still takes up its `seq`. */
function toSources(ref: SessionRef, events: (Event | undefined)[], firstSeq: number): EventSource[] {
  const present = events.filter((event) => event !== undefined);
  const passages = passagesOfEvents(present);
  const timeZones = timeZonesOf(present);
  const sources = events.flatMap((event, index) => {
    if (!event) return [];
    const key = sourceKey(ref, event);
    const texts = passages.get(event) ?? [];
    return {
      key,
      seq: firstSeq + index,
      author: event.author,
      writtenAt: millisecondsOf(event),
      texts,
      event,
      timeZone: timeZones.get(event),
    };
  });
  return [...new Map(sources.map((source) => [source.key, source])).values()];
}

/** A time that no date can hold counts as 1970. */
export const millisecondsOf = ({ timestamp }: Event): number =>
  new Date(Math.round(timestamp * 1000)).getTime() || 0;

async function knownSeqs(db: Sql, sources: Source[]): Promise<Map<string, number>> {
  const seqs = new Map<string, number>();
  for (const group of inBatches(sources, EVENTS_PER_STATEMENT)) {
    const rows = await db.all<{ source: string; seq: number }>(
      sql`select source, seq from memory_events where source in ${list(group.map(({ key }) => key))}`,
    );
    for (const { source, seq } of rows) seqs.set(source, seq);
  }
  return seqs;
}

function indexPassages(committer: Committer, ref: SessionRef, sources: Source[]): Promise<void> {
  const owner = ownerOf(ref);
  const { app, user, session } = ref;
  const place = { owner, scope: owner.key, parent: sessionKey(ref), ids: { app, user, session } };
  return indexSources(committer, place, sources);
}

function addEvents(tx: Sql, ref: SessionRef, sources: EventSource[], rowId: number | null): Promise<void> {
  const owner = ownerOf(ref).key;
  const rows = sources.map(({ key, seq, event, timeZone = null }) => ({
    source: key,
    owner,
    sessionId: ref.session,
    seq,
    eventId: clean(event.id),
    author: clean(event.author),
    timeZone,
    ...contentBeside(event, rowId),
  }));
  return tx.insert('memory_events', rows, { key: 'source' });
}

async function removePassagesOf(
  tx: Transaction,
  ref: SessionRef,
  sources: string[],
  kept: ReadonlySet<string> = new Set(),
): Promise<void> {
  const owner = ownerOf(ref);
  const held = await tx.all<{ id: string }>(
    sql`select id from memory_passages where owner = ${owner.key} and source in ${list(sources)}`,
  );
  const unwanted = held.map(({ id }) => id).filter((id) => !kept.has(id));
  for (const passages of inBatches(unwanted, EVENTS_PER_STATEMENT)) {
    await removePassages(tx, sql`id in ${list(passages)}`);
    await tx.publish('passages.removed', { owner, passages });
  }
}
