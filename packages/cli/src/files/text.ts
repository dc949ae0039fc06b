// Turns files into text.
import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { kindOfText } from '@recado/contracts';
import iconv from 'iconv-lite';

/** What Excel and Notepad call "ANSI" in the Americas and western Europe. */
const DEFAULT_ENCODING = 'windows-1252';
const NO_TEXT = /^%PDF|^\{\\rtf|^PK\p{Cc}|(?:\0[^\0]*){8}/u;
const UNDECODED = /\ufffd/;
/** Text in Windows-1252 has none of these. Other scripts, UTF-8 and Mac Roman do, when read as it. */
const GARBLED = /\ufffd|[À-ÿ]{5}|[À-ÿ][¡-ÿ]{5}|(?:[ƒ‚].){3}|[ÂÃÐÑâð][¡-º€‡‰Ÿ]|[a-z][‡ˆ‰ŠŽŸƒ]|[a-z][‹›][a-z]/;

export function checkEncoding(encoding: string | undefined): void {
  if (encoding !== undefined && !iconv.encodingExists(encoding))
    throw new Error(`There is no encoding "${encoding}". Some are macintosh, windows-1251 and shift_jis.`);
}

/** By the byte order mark, or by the NULs of UTF-16 without one. */
function unicodeOf([first, second]: Buffer): string {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return 'utf-16le';
  return (first === 0xfe && second === 0xff) || (first === 0 && second) ? 'utf-16be' : 'utf-8';
}

/** A file that is Unicode is read as such. `encoding` is for any other, so that a folder may hold both. */
export function textOf(bytes: Buffer, encoding?: string): { text: string; notes: string[] } {
  const unicode = unicodeOf(bytes);
  const isUnicode = unicode !== 'utf-8' || isUtf8(bytes);
  const text = iconv.decode(bytes, isUnicode ? unicode : (encoding ?? DEFAULT_ENCODING));
  if (NO_TEXT.test(text.slice(0, 4_096)))
    throw new Error(
      `This seems to be ${kindOfText(text) ?? 'rich text'}. Save it as .pdf, .docx, HTML, Markdown, text, JSON or CSV.`,
    );
  if (!isUnicode && (encoding ? UNDECODED : GARBLED).test(text)) {
    const read = encoding ? text : bytes.toString();
    const line = read.slice(0, read.search(UNDECODED)).split(/\r\n?|\n/).length;
    throw new Error(
      `Line ${line} is not ${encoding ?? 'UTF-8, and the file is not Windows-1252'}. Save it as UTF-8, or name its encoding with --encoding.`,
    );
  }
  return {
    text: text.replace(/\r\n?/g, '\n').replaceAll('\0', ''),
    notes: isUnicode || encoding ? [] : ['read as Windows-1252, since it is not UTF-8 (see --encoding)'],
  };
}

/** For JSON, which is Unicode unless it is said not to be. Other bytes are refused, unless they open a file that is no JSON at all. */
export async function* streamText(file: string, encoding?: string): AsyncGenerator<string> {
  if (encoding) return yield* streamAs(file, encoding);
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const bytes of createReadStream(file)) {
    const unicode = unicodeOf(bytes);
    decoder ??= new TextDecoder(unicode, { fatal: /^\s*[[{]/.test(iconv.decode(bytes, unicode)) });
    yield decoder.decode(bytes, { stream: true });
  }
  yield decoder?.decode() ?? '';
}

async function* streamAs(file: string, encoding: string): AsyncGenerator<string> {
  const decoder = iconv.getDecoder(encoding as iconv.Encoding);
  for await (const bytes of createReadStream(file)) {
    const text = decoder.write(bytes);
    if (UNDECODED.test(text)) throw new Error(`The file is not ${encoding}. Name another --encoding.`);
    yield text;
  }
  yield decoder.end() ?? '';
}
