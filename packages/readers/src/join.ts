// An upload is one document, whatever the file holds, so that it is read back, replaced and deleted whole.
import { cut } from '@recado/text';
import type { Entry } from './fields.ts';

/** Memory takes a longer line for a paragraph. */
const MAX_HEADING_CHARS = 290;
const MAX_TITLE_CHARS = 1_000;
const CODE_OR_HEADING = /^```[\s\S]*?^```|^(#{1,5}) /gm;

/** Each entry becomes a section under its title. Memory cuts passages at headings, so no passage mixes two entries. */
export function joinEntries(name: string, entries: Entry[]): Entry {
  const [first] = entries;
  if (!first) throw new Error('There is nothing in it to add.');
  if (entries.length === 1 && (first.title ?? '').length <= MAX_TITLE_CHARS) return first;

  const sections = entries.map(({ title = '', text }, place) => {
    // A page's title begins with the file's name, which the document's title already gives.
    const line = (title.startsWith(`${name}, `) ? title.slice(name.length + 2) : title).replace(/\s+/g, ' ');
    const heading = cut(line, MAX_HEADING_CHARS) || `Entry ${place + 1}`;
    const body = text.replace(CODE_OR_HEADING, (found, marks) => (marks ? `#${found}` : found));
    return `# ${heading}\n\n${line.length > MAX_HEADING_CHARS ? `${line}\n\n` : ''}${body}`;
  });
  return { title: name, text: sections.join('\n\n') };
}
