// A cursor is a place in one app's feed, with the time from which events are still unread.
import { appKey, Refusal } from '@recado/contracts';

export interface Cursor {
  place: number;
  /** When the next event was recorded, or else when the reader had read them all. */
  unreadSince: number;
}

const tagOf = (app: string): string => appKey(app).slice(0, 8);

export const writeCursor = (app: string, { place, unreadSince }: Cursor): string =>
  Buffer.from(`${tagOf(app)}:${place}:${unreadSince}`).toString('base64url');

export function readCursor(app: string, text: string): Cursor {
  const [, tag, place, time] =
    /^(\w+):(\d{1,16}):(\d{1,15})$/.exec(Buffer.from(text, 'base64url').toString()) ?? [];
  if (tag !== tagOf(app))
    throw new Refusal(
      'invalid-request',
      `"after" must be the "next" of an earlier answer from this app's events.`,
    );
  return { place: Number(place), unreadSince: Number(time) };
}

/**
 * Whether unread events may have been deleted for their age. A gap in the places cannot tell, since an erasure leaves one
 * too. Old events are deleted only now and then, so an old cursor holds for as long as its next event is there.
 */
export const isTooOld = (
  { unreadSince }: Cursor,
  keptSince: number,
  next?: { recordedAt: number },
): boolean => unreadSince < keptSince && !(next && next.recordedAt <= unreadSince);
