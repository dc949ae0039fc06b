// Who each session's user is, and what they wrote last.
import {
  type Contact,
  decodeJson,
  type Event,
  keyOf,
  partsOf,
  type SessionIds,
  sessionKey,
  textOf,
  userKey,
} from '@recado/contracts';
import { type Sql, type Statement, sql } from '@recado/platform';
import { cut } from '@recado/text';

const SHOWN_CHARS = 200;
/** Of a message with a large file, only this much of each end is read. The cut falls in the file's base64, so the rest is still JSON. */
const END_BYTES = 32_768;
const EVENTS_SEARCHED = 200;

/** An event's author and first part come early in its JSON, so the rest is not unpacked. */
const IS_MESSAGE: Statement = sql`
  left(event, 400) like '%"author":"user"%"content":%' and left(event, 400) not like '%"functionResponse":%'`;

/** Cut as bytes, since counting the characters of a large text takes many times as long. */
const BOTH_ENDS: Statement = sql`
  overlay(textsend(event) placing '' from ${sql.lit(END_BYTES)} for greatest(0, octet_length(event) - ${sql.lit(2 * END_BYTES)}))`;

interface Row {
  name: string | null;
  phone: string | null;
  seq: number | null;
  event: Uint8Array | null;
}

export async function readContacts(db: Sql, sessions: SessionIds[]): Promise<Contact[]> {
  const stateKeys = (name: string): string[] => sessions.map((ids) => keyOf(userKey(ids), name));
  const rows = await db.all<Row>(sql`
    select wrote.seq, wrote.event,
      (select entry from agent_state where key = asked.name) as name,
      (select entry from agent_state where key = asked.phone) as phone
    from unnest(
      ${sessions.map(sessionKey)}::text[], ${stateKeys('user:contactName')}::text[], ${stateKeys('user:contactPhone')}::text[]
    ) with ordinality as asked (session, name, phone, place)
    left join lateral (
      select seq, ${BOTH_ENDS} as event from (
        select seq, event from agent_events where session = asked.session order by seq desc limit ${EVENTS_SEARCHED}) as latest
      where ${IS_MESSAGE} order by seq desc limit 1
    ) as wrote on true
    order by place`);
  return rows.map(({ name, phone, seq, event }) => ({
    name: textIn(name),
    phone: textIn(phone),
    wrote: seq === null ? undefined : { seq, text: event ? lastWords(event) : '' },
  }));
}

/** An app may have put any value there. */
function textIn(entry: string | null): string | undefined {
  const [, value] = entry ? (decodeJson(entry) as [string, unknown]) : [];
  return typeof value === 'string' && value ? cut(value, SHOWN_CHARS) : undefined;
}

/** The user's own words are the last text. Those before it describe a quotation or a file. */
function lastWords(json: Uint8Array): string {
  try {
    const texts = partsOf(decodeJson(new TextDecoder().decode(json)) as Event).filter(({ text }) => text);
    return cut(textOf(texts.slice(-1)), SHOWN_CHARS);
  } catch {
    // The message was cut somewhere else than in a file.
    return '';
  }
}
