import { cut, isBlank } from './strings.ts';

/** Where to end a chunk, best first. */
const BREAKS = ['\n\n', '\n', '. ', '。', ' '];

/** Splits text into pieces of at most `length` units, at the most natural break in each second half. */
export function chunk(text: string, length: number): string[] {
  const chunks: string[] = [];
  for (let start = 0; start < text.length; ) {
    const room = cut(text.slice(start, start + length + 1), length);
    const piece = start + room.length < text.length ? upToBreak(room) : room;
    if (!isBlank(piece)) chunks.push(piece.trim());
    start += piece.length;
  }
  return chunks;
}

/** The text up to the most natural break in its second half, or else all of it. */
export function upToBreak(room: string): string {
  for (const mark of BREAKS) {
    const at = room.lastIndexOf(mark);
    if (at >= room.length / 2) return room.slice(0, at + mark.length);
  }
  return room;
}
