// A large event, such as a photo, is stored only in the log. The fact that is kept for replay holds a reference to it.
import {
  type Event,
  encodeJson,
  type FactData,
  factNameOf,
  readFact,
  type SessionRef,
  sessionKey,
  userKey,
} from '@recado/contracts';
import { type Reviser, type Sql, sql } from '@recado/platform';
import { readPage } from './log.ts';

type Finished = FactData<'session.finished'>;

const LARGE_CHARS = 65_536;

const isStandIn = (event: Event): boolean => event.inLog === true;

export const withStandIns = (finished: Finished): Finished => ({
  ...finished,
  events: finished.events.map((event) => {
    const { id, author, timestamp } = event;
    return encodeJson(event).length > LARGE_CHARS ? { id, author, timestamp, inLog: true } : event;
  }),
});

export const withLargeEvents: Reviser = async (db, stored) => {
  if (factNameOf(stored.type) !== 'session.finished') return undefined;
  const finished = readFact(stored).data as Finished;
  if (!finished.events.some(isStandIn)) return undefined;
  const events: Event[] = [];
  for (const event of finished.events) {
    const after = finished.firstSeq - 1 + events.length;
    const [logged] = isStandIn(event) ? await readPage(db, sessionKey(finished), after, 1) : [];
    events.push(logged?.id === event.id ? logged : event);
  }
  return encodeJson({ ...finished, events });
};

/** Call this before deleting a log. Its archive stays, so a replay still needs the whole events. */
export async function moveLargeEventsToOutbox(tx: Sql, ref: SessionRef): Promise<void> {
  const facts = await tx.all<{ id: string; type: string; version: number; payload: string }>(sql`
    select id, type, version, payload from agent_outbox
    where owner = ${userKey(ref)} and lane = ${sessionKey(ref)} and strpos(payload, '"inLog":true') > 0`);
  for (const fact of facts) {
    const payload = await withLargeEvents(tx, fact);
    if (payload) await tx.write(sql`update agent_outbox set payload = ${payload} where id = ${fact.id}`);
  }
}
