// A hit carries its event's content, as far as a response has room for it.
import { type Content, decodeJson, type Event, encodeJson, type UserRef, userKey } from '@recado/contracts';
import { list, type Sql, sql } from '@recado/platform';
import { hasAttachments } from '../archive/attachments.ts';
import { parseEvents, sourceKey } from '../archive/events.ts';
import { readRow } from '../archive/rows.ts';

const MIB = 2 ** 20;
/** For the contents of all hits, and for everything else in them. */
const RESPONSE_BYTES = { contents: 16 * MIB, rest: 2 * MIB };
/** How much of the archive one search reads to find attachments. */
const ARCHIVE_BYTES = 32 * MIB;
/** A hundred contents of this size fit in a response, so they are read without checking the space left. */
const SMALL_BYTES = 64 * 1024;

interface Found {
  source: string;
  sessionId: string;
  text: string;
}

interface Stored {
  source: string;
  bytes: number;
  /** Null unless it is small. */
  content: string | null;
  /** Where its attachments are. */
  rowId: number | null;
}

const bytesOf = (value: unknown): number => Buffer.byteLength(encodeJson(value));

/** The first hits that fit. Only ids, authors or titles of many kilobytes make it fewer than all. */
export function fitting<Hit>(hits: Hit[]): Hit[] {
  let room = RESPONSE_BYTES.rest;
  return hits.filter((hit) => {
    room -= bytesOf(hit);
    return room >= 0;
  });
}

/** Each hit's whole content if it fits, or else without attachments, or else only the passage. Better hits go first. */
export async function readContents(db: Sql, user: UserRef, hits: Found[]): Promise<Content[]> {
  if (hits.length === 0) return [];
  const rows = await db.all<Stored>(sql`
    select source, row_id, octet_length(content) as bytes,
      case when octet_length(content) <= ${SMALL_BYTES} then content end as content
    from memory_events where source in ${list(hits.map(({ source }) => source))}`);
  const inArchive = archiveReader(db, user);
  let room =
    RESPONSE_BYTES.contents - rows.reduce((sum, { bytes, content }) => sum + (content ? bytes : 0), 0);

  async function readContent(hit: Found, { bytes, content, rowId }: Stored): Promise<unknown> {
    const whole = rowId === null ? undefined : await inArchive(rowId, hit);
    const needs = whole ? bytesOf(whole) : content ? 0 : bytes;
    if (needs > room) return content && decodeJson(content);
    room -= needs;
    if (whole) return whole;
    const large = sql`select content from memory_events where source = ${hit.source}`;
    return decodeJson(content ?? (await db.first<{ content: string }>(large))?.content ?? 'null');
  }

  const contents: Content[] = [];
  for (const hit of hits) {
    const stored = rows.find(({ source }) => source === hit.source);
    contents.push(
      (stored && ((await readContent(hit, stored)) as Content | null)) ?? { parts: [{ text: hit.text }] },
    );
  }
  return contents;
}

function archiveReader(db: Sql, user: UserRef): (rowId: number, hit: Found) => Promise<Event['content']> {
  const read = new Map<number, Event[]>();
  let room = ARCHIVE_BYTES;

  async function eventsIn(rowId: number): Promise<Event[]> {
    const sizeOf = sql`select octet_length(content) as bytes from agent_memories where id = ${rowId}`;
    const { bytes = 0 } = (room > 0 ? await db.first<{ bytes: number }>(sizeOf) : undefined) ?? {};
    room -= bytes;
    const row = room >= 0 && bytes > 0 && (await readRow(db, userKey(user), rowId));
    return row ? parseEvents(row) : [];
  }

  return async (rowId, { source, sessionId }) => {
    const events = read.get(rowId) ?? (await eventsIn(rowId));
    read.set(rowId, events);
    const ref = { ...user, session: sessionId };
    return events.find((event) => hasAttachments(event) && sourceKey(ref, event) === source)?.content;
  };
}
