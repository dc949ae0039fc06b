// A document, cut into passages that each make sense alone.
import type { Document } from '@recado/contracts';
import { chunk, clean, cut } from '@recado/text';
import { PASSAGE_CHARS, withoutEncodedBytes } from '../index/passages.ts';
import { type Block, splitSections } from './sections.ts';

const TITLE_CHARS = 300;
/** A wider header is not repeated, since it would drown its rows. */
const MAX_HEADER_CHARS = 2_000;

/** A passage opens with the title and its path of headings. One from a table repeats the header row. */
export function passagesOfDocument({ title = '', text }: Document): string[] {
  const top = clean(cut(title, TITLE_CHARS)).trim();
  const passages = splitSections(withoutEncodedBytes(clean(text))).flatMap(({ path, blocks }) => {
    const head = [...new Set([top, ...path])].filter(Boolean).join(' > ');
    const chunks = packed(blocks.flatMap(chunksOf), '\n\n', PASSAGE_CHARS);
    if (head === '') return chunks;
    return chunks.length === 0 ? [head] : chunks.map((body) => `${head}\n${body}`);
  });
  return [...new Set(passages)];
}

function chunksOf({ header = '', lines }: Block): string[] {
  if (header === '' || header.length > MAX_HEADER_CHARS || lines.length === 0)
    return chunk([header, ...lines].join('\n').trim(), PASSAGE_CHARS);
  const room = Math.max(PASSAGE_CHARS - header.length - 1, PASSAGE_CHARS / 2);
  const rows = lines.flatMap((row) => chunk(row, room));
  return packed(rows, '\n', room).map((some) => `${header}\n${some}`);
}

/** Joins neighbours for as long as they fit. */
function packed(pieces: string[], between: string, room: number): string[] {
  const packs: string[] = [];
  for (const piece of pieces) {
    const fits = packs.length > 0 && `${packs.at(-1)}${between}${piece}`.length <= room;
    packs.push(fits ? `${packs.pop()}${between}${piece}` : piece);
  }
  return packs;
}
