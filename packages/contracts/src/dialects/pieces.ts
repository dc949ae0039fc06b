import { callsOf, type Event, responsesOf } from '../adk.ts';
import { encodeJson } from '../json.ts';

const PIECE = { events: 500, bytes: 2 ** 20 };
/** How far a piece may outgrow its size to keep a call with its result. */
const STRETCH = 8;

/** Gathers a session's events into pieces that are each small enough for one request, fact and row. */
export class Pieces<Item extends Pick<Event, 'content'>> {
  #events: Item[] = [];
  #bytes = 0;

  /** Returns the piece before this event, if the event starts a new one. */
  add(event: Item): Item[] | undefined {
    const bytes = Buffer.byteLength(encodeJson(event));
    const last = this.#events.at(-1);
    const room = last && (callsOf(last).length > 0 || responsesOf(event).length > 0) ? STRETCH : 1;
    const isFull = this.#events.length >= PIECE.events * room || this.#bytes + bytes > PIECE.bytes * room;
    const piece = last && isFull ? this.rest() : undefined;
    this.#events.push(event);
    this.#bytes += bytes;
    return piece;
  }

  rest(): Item[] {
    this.#bytes = 0;
    return this.#events.splice(0);
  }
}
