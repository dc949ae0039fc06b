// Releases up to 0.2.0 measured nothing. This migration measures the logs that they left, as far as those tell.
import {
  CONFIRMATION,
  callCounts,
  duration,
  type Event,
  keyOf,
  type Measurement,
  marksOf,
  responsesOf,
  UNKNOWN_CHANNEL,
} from '@recado/contracts';
import { eachRow, type Sql, saveMeasurements, sql } from '@recado/platform';
import { type Conversation, measureEnd, measureTurn, millisecondsOf } from './events/measure.ts';
import { insertCounted } from './sessions/counted.ts';
import { readPage } from './sessions/log.ts';

/** A log does not show where its session finished, so a silence of the default `idleSeconds` stands for that. */
const IDLE_MS = 300_000;
const PAGE = 1_000;

interface Row {
  key: string;
  app: string;
  lastSeq: number;
  idleAt: number | null;
  turnId: string | null;
}

export function backfillMeasurements(db: Sql): Promise<void> {
  return eachRow<Row>(db, sql`agent_sessions`, 'key', sql`last_seq > 0`, async (session) => {
    const reader = new LogReader(session);
    async function save(measurements: Measurement[]): Promise<void> {
      await saveMeasurements(db, 'agent', measurements);
      await db.write(insertCounted(session.key, measurements));
    }
    for (let after = 0; after < session.lastSeq; ) {
      const page = await readPage(db, session.key, after, PAGE);
      await save(page.flatMap((event) => reader.read(event)));
      after = page.length > 0 ? after + page.length : session.lastSeq;
    }
    if (session.idleAt === null && session.turnId === null) return save(reader.finish());
    if (reader.conversation)
      await db.write(
        sql`update agent_sessions set conversation = ${JSON.stringify(reader.conversation)} where key = ${session.key}`,
      );
  });
}

/** A turn that has not ended is left out, and is measured when it does. */
class LogReader {
  conversation?: Conversation;
  #turn: Event[] = [];
  #endedAt = 0;
  #handoff?: { since: number; isAnswered?: boolean };

  constructor(private readonly session: Row) {}

  read(event: Event): Measurement[] {
    const { messageId, mergedInto, summaryBefore, model = '', usage } = marksOf(event);
    if (summaryBefore) return [this.#measure(event, { models: { summary: { [model]: callCounts(usage) } } })];
    const opensTurn = messageId && !mergedInto && !event.turnComplete;
    if (opensTurn) this.#turn = [];
    if (opensTurn || this.#turn.length > 0) this.#turn.push(event);
    if (opensTurn) return millisecondsOf(event) - this.#endedAt > IDLE_MS ? this.finish() : [];
    return messageId && event.turnComplete && this.#turn.length > 0
      ? this.#endTurn(this.#turn.splice(0))
      : [];
  }

  finish(): Measurement[] {
    const open = this.conversation;
    this.conversation = undefined;
    return open ? [measureEnd(this.session, open)] : [];
  }

  #endTurn(events: Event[]): Measurement[] {
    const merged = events.filter((event) => marksOf(event).mergedInto).length;
    const isDecision = responsesOf(events[0] as Event)[0]?.name === CONFIRMATION;
    const turn = { app: this.session.app, channel: UNKNOWN_CHANNEL, merged, isDecision };
    const { measurements, conversation } = measureTurn(turn, events, this.conversation);
    this.conversation = conversation;
    this.#endedAt = millisecondsOf(events.at(-1) as Event);
    return [...measurements, ...this.#followHandoff(events)];
  }

  /** A hand-off starts with a turn that ends `handed_off`, and is over once a model answers again. */
  #followHandoff(events: Event[]): Measurement[] {
    const [first, last] = [events[0], events.at(-1)] as [Event, Event];
    if (events.some((event) => marksOf(event).model)) this.#handoff = undefined;
    if (!this.#handoff && marksOf(last).status === 'handed_off') {
      this.#handoff = { since: millisecondsOf(last) };
      return [{ ...this.#measure(last, { handoffs: 1 }), channel: UNKNOWN_CHANNEL }];
    }
    if (!this.#handoff || this.#handoff.isAnswered || marksOf(first).writer !== 'person') return [];
    this.#handoff.isAnswered = true;
    const handoffWait = duration(millisecondsOf(first) - this.#handoff.since);
    return [{ ...this.#measure(first, { handoffWait }), channel: UNKNOWN_CHANNEL, at: this.#handoff.since }];
  }

  #measure(event: Event, counts: Measurement['counts']): Measurement {
    return {
      id: keyOf('stored', this.session.key, event.id),
      app: this.session.app,
      at: millisecondsOf(event),
      counts,
    };
  }
}
