import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { getBOMEncoding, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { kindOfText } from '@recado/contracts';
import { chardet } from 'jschardet';

/** With more candidates, such as Windows-1251, the detector misreads short Windows-1252 files. */
const CANDIDATES = ['ascii', 'utf-8', 'windows-1252'];
const NO_TEXT = /^%PDF|^\{\\rtf|^PK\p{Cc}|(?:\0[^\0]*){8}/u;
const ADVICE = 'Save it as UTF-8, or name its encoding with --encoding.';

export function checkEncoding(encoding: string | undefined): void {
  if (encoding !== undefined && !normalizeEncoding(encoding))
    throw new Error(`There is no encoding "${encoding}". Some are macintosh, windows-1251 and shift_jis.`);
}

/** The detector finds no encoding for a file that begins like a binary format, as a text about "BMW" does. */
const detect = (bytes: Buffer): string =>
  chardet.detect(bytes, { includeEncodings: CANDIDATES, maxBytes: bytes.length || 1 }).encoding ?? 'utf-8';

/** `named` applies only to a file that is not Unicode, so that one folder may hold both kinds. */
export function decodeText(bytes: Buffer, named?: string): { text: string; warnings: string[] } {
  const isValidUtf8 = isUtf8(bytes);
  const encoding = getBOMEncoding(bytes) ?? (named && !isValidUtf8 ? named : detect(bytes));
  const text = new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n');
  if (NO_TEXT.test(text.slice(0, 4_096)))
    throw new Error(
      `This seems to be ${kindOfText(text) ?? 'rich text'}. Save it as .pdf, .docx, HTML, Markdown, text, JSON or CSV.`,
    );
  const undecoded = isValidUtf8 || encoding.startsWith('utf-16') ? -1 : text.indexOf('\ufffd');
  if (undecoded >= 0)
    throw new Error(`Line ${text.slice(0, undecoded).split('\n').length} is not ${encoding}. ${ADVICE}`);
  const isGuess = !named && !isValidUtf8 && encoding === 'Windows-1252';
  const warnings = isGuess ? ['read as Windows-1252, since it is not UTF-8 (see --encoding)'] : [];
  return { text: text.replaceAll('\0', ''), warnings };
}

/** Decodes JSON of any size. Nothing is detected, since the start of a large file says little about the rest. */
export async function* streamText(file: string, named = 'utf-8'): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  const decode = (bytes?: Buffer): string => {
    try {
      return decoder?.decode(bytes, { stream: bytes !== undefined }) ?? '';
    } catch {
      throw new Error(`The file is not ${decoder?.encoding}. ${ADVICE}`);
    }
  };
  for await (const bytes of createReadStream(file)) {
    decoder ??= jsonDecoder(bytes, getBOMEncoding(bytes) ?? named);
    yield decode(bytes);
  }
  yield decode();
}

/** Invalid bytes are let through in a file that is not JSON, so that the caller can say what it is, such as a PDF. */
const jsonDecoder = (opening: Buffer, encoding: string): InstanceType<typeof TextDecoder> =>
  new TextDecoder(encoding, { fatal: !kindOfText(new TextDecoder(encoding).decode(opening)) });
