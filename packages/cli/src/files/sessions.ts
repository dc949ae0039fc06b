import { encodeJson, type IncomingEvent, Pieces, type SessionHead, SessionReader } from '@recado/contracts';
import { streamText } from '@recado/readers/text';
import { findSessions } from './json-stream.ts';
import { Spool } from './spool.ts';

export interface Piece {
  count: number;
  /** The events, as a JSON array. */
  read(): string;
}

/**
 * The sessions of a file, one at a time and each in pieces. A session's ids may follow its events, so all
 * pieces but the last wait on disk until it ends.
 */
export async function* sessionsIn(
  file: string,
  encoding?: string,
): AsyncGenerator<{ head: SessionHead; pieces: Piece[] }> {
  const spool = new Spool();
  const growing = new Pieces<IncomingEvent>();
  let reader = new SessionReader();
  let pieces: Piece[] = [];
  try {
    for await (const found of findSessions(streamText(file, encoding))) {
      if ('event' in found) {
        const event = reader.event(found.event);
        const full = event && growing.add(event);
        if (full) pieces.push({ count: full.length, read: spool.put(encodeJson(full)) });
        continue;
      }
      if (!('end' in found)) continue;
      const last = growing.rest();
      yield {
        head: reader.head(found.end),
        pieces: [...pieces, { count: last.length, read: () => encodeJson(last) }],
      };
      [reader, pieces] = [new SessionReader(), []];
    }
  } finally {
    spool.remove();
  }
}
