// Turns files into text, in whichever encoding an editor, a shell or a spreadsheet saved them.
import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import iconv from 'iconv-lite';

/** By the byte order mark, or by the NULs of UTF-16 without one. */
function unicodeOf([first, second]: Buffer): string {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return 'utf-16le';
  return (first === 0xfe && second === 0xff) || (first === 0 && second) ? 'utf-16be' : 'utf-8';
}

export function decodeText(bytes: Buffer): string {
  const encoding = unicodeOf(bytes);
  return iconv.decode(bytes, encoding === 'utf-8' && !isUtf8(bytes) ? 'windows-1252' : encoding);
}

/** For JSON, which is always Unicode. Bytes that are not are refused, unless they open a file that is no JSON at all. */
export async function* streamText(file: string): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const bytes of createReadStream(file)) {
    decoder ??= new TextDecoder(unicodeOf(bytes), { fatal: /^\s*[[{]/.test(decodeText(bytes)) });
    yield decoder.decode(bytes, { stream: true });
  }
  yield decoder?.decode() ?? '';
}
