// The headings and tables of a Markdown text. It is scanned line by line, in a time that grows only with its length.

export interface Block {
  /** A table's header row and the rule under it. Prose has none. */
  header?: string;
  lines: string[];
}

interface Section {
  /** The headings above its text, outermost first. */
  path: string[];
  blocks: Block[];
}

interface Heading {
  level: number;
  text: string;
}

/** A longer line is a paragraph, whatever marks it. */
const MAX_HEADING_CHARS = 300;

/** A heading with nothing of its own under it is a section only if no other section's path names it. */
export function splitSections(markdown: string): Section[] {
  const sections: Section[] = [{ path: [], blocks: [] }];
  let open: Heading[] = [];
  for (const part of partsOf(markdown.split(/\r\n?|\n/))) {
    const { blocks } = sections.at(-1) as Section;
    if ('lines' in part) {
      if (part.header || part.lines.some((line) => line.trim())) blocks.push(part);
      continue;
    }
    if (blocks.length === 0 && part.level > (open.at(-1)?.level ?? 0)) sections.pop();
    open = [...open.filter(({ level }) => level < part.level), part];
    sections.push({ path: open.map(({ text }) => text), blocks: [] });
  }
  return sections;
}

function* partsOf(lines: string[]): Generator<Heading | Block> {
  let prose = 0;
  for (let at = 0; at < lines.length; ) {
    const found = headingAt(lines, at, at === prose) ?? tableAt(lines, at);
    if (!found) {
      at = endOfCode(lines, at) ?? at + 1;
      continue;
    }
    yield { lines: lines.slice(prose, at) };
    yield found.part;
    at += found.length;
    prose = at;
  }
  yield { lines: lines.slice(prose) };
}

function headingAt(
  lines: string[],
  at: number,
  opens: boolean,
): { part: Heading; length: number } | undefined {
  const [line = '', next = ''] = lines.slice(at, at + 2);
  if (line.length > MAX_HEADING_CHARS) return undefined;
  const [, marks, text] = /^ {0,3}(#{1,6})\s+(\S.*?)(?:\s+#+)?\s*$/.exec(line) ?? [];
  if (marks && text) return { part: { level: marks.length, text }, length: 1 };

  const isAlone = (opens || !lines[at - 1]?.trim()) && /^ {0,3}(?![-*+] |[|>`~])\S/.test(line);
  if (!isAlone || !/^ {0,3}(={2,}|-{2,})\s*$/.test(next)) return undefined;
  return { part: { level: next.includes('=') ? 1 : 2, text: line.trim() }, length: 2 };
}

function tableAt(lines: string[], at: number): { part: Block; length: number } | undefined {
  const [names = '', rule = ''] = lines.slice(at, at + 2);
  if (!names.includes('|') || !rule.includes('|') || !rule.includes('-') || /[^\s|:>-]/.test(rule))
    return undefined;
  let end = at + 2;
  while (lines[end]?.includes('|') && !/^#+ /.test(lines[end] ?? '')) end++;
  const header = `${unpadded(names)}\n${unpadded(rule).replace(/-{4,}/g, '---')}`;
  return { part: { header, lines: lines.slice(at + 2, end).map(unpadded) }, length: end - at };
}

const unpadded = (row: string): string => row.replace(/\s+/g, ' ').trim();

/** The line after the fenced code that opens here. */
function endOfCode(lines: string[], at: number): number | undefined {
  const [, fence] = /^\s*(`{3,}(?=[^`]*$)|~{3,})/.exec(lines[at] ?? '') ?? [];
  if (!fence) return undefined;
  let end = at + 1;
  while (end < lines.length && !lines[end]?.trimStart().startsWith(fence)) end++;
  return end + 1;
}
