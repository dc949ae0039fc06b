import mammoth from 'mammoth';
import type { Reading } from '../fields.ts';
import { toReading } from '../prose.ts';
import { toMarkdown } from './html.ts';
import { ALREADY_NUMBERED } from './html-lists.ts';
import { parsePage } from './html-page.ts';
import { rewritePackage } from './word-package.ts';
import { UNREAD_EQUATION } from './word-rewrite.ts';

/** The first bytes of a Word 97 file, and of a newer one that has a password. */
const COMPOUND_FILE = 'd0cf11e0';
/** Many people make a heading by making a line bold. */
const BOLD_LINE = /^\*\*([^*\n]{1,100})(?<![.!,;])\*\*$/gm;
/** Any ordered list but the one that mammoth makes of the notes. */
const LIST_IN_TEXT = /<ol>(?!<li id="(foot|end)note-)/g;

export async function readWord(bytes: Buffer): Promise<Reading> {
  if (bytes.toString('hex', 0, 4) === COMPOUND_FILE)
    throw new Error(
      'It is locked with a password, or is an old .doc file. Save it as .docx, with no password.',
    );
  const html = await toHtml(bytes).catch(() => {
    throw new Error('It is damaged, or is no Word file.');
  });
  const reading = toReading(toMarkdown(parsePage(html).nodes).replace(BOLD_LINE, '###### $1'));
  if (reading.entries.length === 0 && html.includes('<img'))
    throw new Error('It has pictures and no text, as a scan does. Run OCR on it first.');
  const warnings = html.includes(UNREAD_EQUATION) ? ['left out equations that are stored as pictures'] : [];
  return { ...reading, warnings };
}

async function toHtml(bytes: Buffer): Promise<string> {
  const { value } = await mammoth.convertToHtml(
    { buffer: await rewritePackage(bytes) },
    {
      styleMap: ["p[style-name='Title'] => h1:fresh"],
      convertImage: mammoth.images.imgElement(async () => ({ src: '' })),
    },
  );
  return value.replace(LIST_IN_TEXT, `<ol type="${ALREADY_NUMBERED}">`);
}
