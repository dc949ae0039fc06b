import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { kindOfText } from '@recado/contracts';
import iconv from 'iconv-lite';
import { chardet } from 'jschardet';

/** What Excel writes in the Americas and western Europe. Any other legacy encoding must be named. */
const WESTERN = 'Windows-1252';
const UNICODE = ['utf-8', 'utf-16', 'utf-16-le', 'utf-16-be'];
/** With every encoding as a candidate, the detector takes short Western files for rare ones. */
const LEGACY = [WESTERN, 'mac-roman', 'windows-1251', 'koi8-r', 'cp932', 'gb18030', 'big5', 'cp949'];
const NO_TEXT = /^%PDF|^\{\\rtf|^PK\p{Cc}|(?:\0[^\0]*){8}/u;
const ADVICE = 'Save it as UTF-8, or name its encoding with --encoding.';

export function checkEncoding(encoding: string | undefined): void {
  if (encoding !== undefined && !iconv.encodingExists(encoding))
    throw new Error(`There is no encoding "${encoding}". Some are macintosh, windows-1251 and shift_jis.`);
}

const detect = (bytes: Buffer, includeEncodings: string[]): string =>
  chardet.detect(bytes, { includeEncodings, noMatchEncoding: 'utf-8', maxBytes: bytes.length || 1 })
    .encoding ?? 'utf-8';

/** `named` applies only to a file that is not Unicode, so that one folder may hold both kinds. */
export function decodeText(bytes: Buffer, named?: string): { text: string; warnings: string[] } {
  const detected = detect(bytes, [...UNICODE, ...LEGACY]);
  const unicode = /^utf-16/i.test(detected) ? detected : isUtf8(bytes) ? 'utf-8' : undefined;
  const isGuess = !unicode && !named && [WESTERN, 'utf-8'].includes(detected) && !isDamagedUtf8(bytes);
  const encoding = unicode ?? named ?? (isGuess ? WESTERN : 'UTF-8');
  const text = iconv.decode(bytes, encoding).replace(/\r\n?/g, '\n');
  if (NO_TEXT.test(text.slice(0, 4_096)))
    throw new Error(
      `This seems to be ${kindOfText(text) ?? 'rich text'}. Save it as .pdf, .docx, HTML, Markdown, text, JSON or CSV.`,
    );
  const undecoded = unicode ? -1 : text.indexOf('\ufffd');
  if (undecoded >= 0)
    throw new Error(`Line ${text.slice(0, undecoded).split('\n').length} is not ${encoding}. ${ADVICE}`);
  const warnings = isGuess ? ['read as Windows-1252, since it is not UTF-8 (see --encoding)'] : [];
  return { text: text.replaceAll('\0', ''), warnings };
}

/** The detector takes UTF-8 with one stray byte for Windows-1252, which would garble every accent. */
function isDamagedUtf8(bytes: Buffer): boolean {
  const beyondAscii = bytes.toString().replace(/\p{ASCII}/gu, '');
  return beyondAscii.replaceAll('\ufffd', '').length >= beyondAscii.length / 2;
}

/** Decodes JSON of any size. It is Unicode unless an encoding is named. */
export async function* streamText(file: string, named?: string): AsyncGenerator<string> {
  let decode: ((bytes: Buffer) => string) | undefined;
  for await (const bytes of createReadStream(file)) {
    decode ??= decoderFor(bytes, named);
    yield decode(bytes);
  }
  if (!decode) yield '';
}

function decoderFor(opening: Buffer, named?: string): (bytes: Buffer) => string {
  const encoding = named ?? detect(opening, UNICODE);
  if (encoding === 'utf-8' && !named) {
    // A file that is no JSON is let through, so that the caller can say what it is.
    const utf8 = new TextDecoder(encoding, { fatal: /^\s*[[{]/.test(opening.toString()) });
    return (bytes) => utf8.decode(bytes, { stream: true });
  }
  const decoder = iconv.getDecoder(encoding as iconv.Encoding);
  return (bytes) => {
    const text = decoder.write(bytes);
    if (named && text.includes('\ufffd')) throw new Error(`The file is not ${named}. ${ADVICE}`);
    return text;
  };
}
