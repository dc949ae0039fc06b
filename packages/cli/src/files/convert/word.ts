import mammoth from 'mammoth';
import type { Reading } from '../fields.ts';
import { toReading } from '../prose.ts';
import { parsePage } from './dom.ts';
import { toMarkdown } from './html.ts';

/** The first bytes of a Word 97 file, and of a newer one that has a password. */
const COMPOUND_FILE = 'd0cf11e0';
/** Many people make a heading by making a line bold. */
const BOLD_LINE = /^\*\*([^*\n]{1,100})(?<![.!,;])\*\*$/gm;

export async function readWord(bytes: Buffer): Promise<Reading> {
  if (bytes.toString('hex', 0, 4) === COMPOUND_FILE)
    throw new Error(
      'It is locked with a password, or is an old .doc file. Save it as .docx, with no password.',
    );
  const { value: html } = await mammoth
    .convertToHtml(
      { buffer: bytes },
      {
        styleMap: ["p[style-name='Title'] => h1:fresh"],
        convertImage: mammoth.images.imgElement(async () => ({ src: '' })),
      },
    )
    .catch(() => {
      throw new Error('It is damaged, or is no Word file.');
    });
  const reading = toReading(toMarkdown(parsePage(html).nodes).replace(BOLD_LINE, '###### $1'));
  if (reading.entries.length === 0 && html.includes('<img'))
    throw new Error('It has pictures and no text, as a scan does. Run OCR on it first.');
  return reading;
}
