// Markdown and plain text, as a reader of the published page would see them.
import { isMap, isNode, isScalar, parseDocument } from 'yaml';
import type { Reading } from './fields.ts';

const MAX_FRONT_MATTER_CHARS = 100_000;
const FRONT_MATTER = /^\s*---[ \t]*\n((?:[^\n]*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/;

/** Matches code, which is kept as written. Text after a fence that is never closed counts as code. */
const CODE = /^[ \t]*(?<fence>`{3,}|~{3,})[^`\n]*\n[\s\S]*?(?:^[ \t]*\k<fence>|$(?![\s\S]))|`[^`\n]+`/;
const between = (open: string, close: string): string => `${open}[\\s\\S]*?(?:(${close})|$(?![\\s\\S]))`;
const HIDDEN = [
  between('<!--', '-->'),
  between('^<script\\b', '</script>'),
  between('^<style\\b', '</style>'),
];

/** Docusaurus takes components in a .md file too. */
const COMPONENT_IMPORT = /(^import (?:[A-Z]\w*|\{[\w\s,]{1,500}\}) from ['"][^\n]+['"];?$)/;
/** In MDX a statement runs to the next blank line, unless an indented line follows that. */
const STATEMENT = /(?<=^\n|(?<![\s\S]))(^(?:import|export)[ {].*(?:\n.+|\n+[ \t}].*)*)/;

function without(...hidden: string[]): (text: string) => string {
  const pattern = new RegExp([CODE.source, ...hidden].join('|'), 'gm');
  return (text) =>
    text.replace(pattern, (found, _fence, ...groups) =>
      groups.slice(0, hidden.length).some(Boolean) ? '' : found,
    );
}

export const visibleMarkdown = without(...HIDDEN, COMPONENT_IMPORT.source);
export const visibleMdx = without(...HIDDEN, STATEMENT.source, between('\\{/\\*', '\\*/\\}'));

export function readProse(text: string, shown = (all: string): string => all): Reading {
  const { title, length } = parseFrontMatter(text.slice(0, MAX_FRONT_MATTER_CHARS));
  return toReading(shown(text.slice(length)), title);
}

/** Makes one entry. Its title is `named`, or else the opening heading. */
export function toReading(markdown: string, named?: string): Reading {
  const text = markdown.trim();
  const title = named || /^# +(.+)/.exec(text)?.[1]?.trim();
  return { entries: text ? [{ title, text }] : [], warnings: [] };
}

/** Prose between two horizontal rules is not front matter, even if it parses as YAML. */
function parseFrontMatter(text: string): { title?: string; length: number } {
  const [whole = '', source = ''] = FRONT_MATTER.exec(text) ?? [];
  const { contents } = parseDocument(source, { schema: 'failsafe', uniqueKeys: false });
  if (source.trim() === '') return { length: whole.length };
  if (!isMap(contents) || !/^\S+$/.test(String(contents.items[0]?.key))) return { length: 0 };

  const field = contents.items.find(({ key }) => String(key).toLowerCase() === 'title')?.value;
  // People write "title: Returns: a guide", which YAML does not parse as a string, so the raw line is used.
  const written = isNode(field) ? source.slice(field.range[0]).split('\n')[0] : '';
  const title = isScalar(field) ? String(field.value ?? '') : written;
  return { title: title?.replace(/\s+/g, ' ').trim(), length: whole.length };
}
