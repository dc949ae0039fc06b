// How the keyword index is packed. A scope's passages are numbered, and a thousand numbers are a block. A row holds one
// bucket of one block: a line for each word, `term word posting posting …`. A posting is its passage's place in
// the block, length, part and second, and a frequency above 1. A row for each posting took ten times as long to write.
import { keyOf } from '@recado/contracts';
import { analyse, fold, greetedIn, isSpelt, stemIn } from '@recado/text';

/** What a search must know of a passage to choose among very many, repeated in each of its postings. */
export interface Posting {
  /** The passage's number. */
  passage: number;
  frequency: number;
  termCount: number;
  /** Which of its source's passages it is, from 0. */
  part: number;
  writtenAt: number;
}

export interface BucketRow {
  bucket: string;
  block: number;
  entries: string;
}

export interface Entry {
  term: string;
  /** As the passages spell it. */
  word: string;
  /** Parsed on demand, since most entries of a row belong to other words. */
  postings(): Posting[];
}

/** A passage, as the index sees it. */
export interface Analysis extends Omit<Posting, 'passage' | 'frequency'> {
  /** The heading and the bucket of each entry that lists the passage. */
  headings: { bucket: string; heading: string; frequency: number }[];
}

export const NUMBERS_PER_BLOCK = 1_000;
export const BUCKET_LETTERS = 3;
const POSTINGS_PER_NUMBER = 20;
const SHARED_BUCKETS = 128;
const RADIX = 36;
const ZERO = '0'.charCodeAt(0);
const LETTER_A = 'a'.charCodeAt(0);

export const blockOf = (number: number): number => Math.floor(number / NUMBERS_PER_BLOCK);

/**
 * Words with the same beginning share a bucket, so a typo or a prefix can be compared with them all. Codes, numbers and
 * pairs of characters are many, rare and only ever matched exactly, so they are hashed into a few buckets.
 */
export function bucketOf(term: string): string {
  const stem = stemIn(term);
  if (isSpelt(stem)) return stem.slice(0, BUCKET_LETTERS).toWellFormed();
  let hash = 0;
  for (let at = 0; at < stem.length; at++) hash = (hash * 31 + stem.charCodeAt(at)) % SHARED_BUCKETS;
  return `#${hash}`;
}

/** The same for two texts that differ only in case, accents, spacing and the punctuation after words. */
export const verbatimTerm = (text: string): string =>
  `=${keyOf(fold(text).replace(/[\s¿¡]|[.,!?](?!\d)/g, '') || text).slice(0, 16)}`;

/** Replaces the word in an index entry, to record that this author greeted somebody by that term. */
export const greetingBy = (author: string): string => `@${keyOf(author).slice(0, 8)}`;

export function analysePassage(passage: {
  text: string;
  author: string;
  part: number;
  writtenAt: number;
}): Analysis {
  const { length, keywords } = analyse(passage.text);
  const greeted = greetedIn(passage.text);
  const headings: Analysis['headings'] = [];
  function add(term: string, word: string, frequency: number): void {
    headings.push({
      bucket: bucketOf(term),
      heading: headingOf(term) + (word === term ? '' : word),
      frequency,
    });
  }
  for (const { word, terms, frequency } of keywords) {
    for (const term of terms) add(term, word, frequency);
    if (greeted.includes(word)) add(String(terms[0]), greetingBy(passage.author), 1);
  }
  add(verbatimTerm(passage.text), '', 1);
  return { headings, termCount: length, part: passage.part, writtenAt: passage.writtenAt };
}

/** Long passages reserve extra numbers, so that no block grows too large to rewrite quickly. */
export const numbersUsedBy = (analyses: Analysis[]): number =>
  Math.max(
    analyses.length,
    Math.ceil(analyses.reduce((sum, { headings }) => sum + headings.length, 0) / POSTINGS_PER_NUMBER),
  );

/** What to append to the rows, for passages that are numbered from `first`. */
export function rowsFor(analyses: Analysis[], first: number): BucketRow[] {
  const blocks = new Map<number, Map<string, Map<string, string>>>();
  for (const [index, { headings, termCount, part, writtenAt }] of analyses.entries()) {
    const buckets = within(blocks, blockOf(first + index));
    const fields = [
      (first + index) % NUMBERS_PER_BLOCK,
      termCount,
      part,
      Math.max(0, Math.floor(writtenAt / 1000)),
    ];
    const posting = ` ${fields.map((field) => field.toString(RADIX)).join(',')}`;
    for (const { bucket, heading, frequency } of headings) {
      const entries = within(buckets, bucket);
      const repeats = frequency > 1 ? `,${frequency.toString(RADIX)}` : '';
      entries.set(heading, (entries.get(heading) ?? heading) + posting + repeats);
    }
  }
  return [...blocks].flatMap(([block, buckets]) =>
    [...buckets].map(([bucket, entries]) => ({ bucket, block, entries: [...entries.values()].join('') })),
  );
}

function within<Key, Value>(maps: Map<Key, Map<string, Value>>, key: Key): Map<string, Value> {
  const map = maps.get(key) ?? new Map<string, Value>();
  if (map.size === 0) maps.set(key, map);
  return map;
}

/** How every entry of a term begins. */
export const headingOf = (term: string): string => `\n${term} `;

export const isGreeting = ({ word }: Entry): boolean => word.startsWith('@');

/** The row's entries that begin with one of `starts`. A word has one entry for each time that it was appended. */
export function entriesIn({ block, entries }: Omit<BucketRow, 'bucket'>, starts: string[] = ['\n']): Entry[] {
  const found: Entry[] = [];
  for (const start of starts) {
    for (let at = entries.indexOf(start); at >= 0; at = entries.indexOf(start, at + 1)) {
      const end = entries.indexOf('\n', at + 1);
      const line = entries.slice(at + 1, end < 0 ? undefined : end);
      const [term = '', word = ''] = line.split(' ', 2);
      const postings = (): Posting[] => postingsIn(block, line, term.length + word.length + 2);
      found.push({ term, word: word || term, postings });
    }
  }
  return found;
}

/** The row's entries, with only the postings of these passages. */
export function keeping(numbers: ReadonlySet<unknown>, { block, entries }: BucketRow): string {
  const isKept = (place: string): boolean =>
    numbers.has(block * NUMBERS_PER_BLOCK + Number.parseInt(place, RADIX));
  const kept = entries.replace(/ (\w+),\S+/g, (posting, place) => (isKept(place) ? posting : ''));
  return kept.length === entries.length ? entries : kept.replace(/\n\S+ \S*(?=\n|$)/g, '');
}

/** Digit by digit, since splitting the line took several times as long, and a search may read 30,000 postings. */
function postingsIn(block: number, line: string, start: number): Posting[] {
  const postings: Posting[] = [];
  let at = start;
  function field(): number {
    let value = 0;
    for (let code = line.charCodeAt(at++); code >= ZERO; code = line.charCodeAt(at++))
      value = value * RADIX + (code >= LETTER_A ? code - LETTER_A + 10 : code - ZERO);
    return value;
  }
  while (at < line.length) {
    const passage = block * NUMBERS_PER_BLOCK + field();
    const termCount = field();
    const part = field();
    const writtenAt = field() * 1000;
    postings.push({ passage, termCount, part, writtenAt, frequency: line[at - 1] === ',' ? field() : 1 });
  }
  return postings;
}
