// Finds the postings of a question's words, in two rounds whose size is limited whatever the scope holds.
import { isSpelt, isTypoOf, otherBeginningsOf, otherSpellingsOf, stemsOf } from '@recado/text';
import {
  BUCKET_LETTERS,
  type BucketRow,
  bucketOf,
  type Entry,
  entriesIn,
  headingOf,
  isGreeting,
  type Posting,
} from '../index/buckets.ts';
import { countPassages, sum } from './match.ts';
import type { Word } from './question.ts';

/** Asks for the newest rows of these buckets, below a block, that hold any of these texts. */
export interface Probe {
  buckets: string[];
  holding: string[];
  below: number;
  limit: number;
}

export type Row = Omit<BucketRow, 'bucket'>;
type Read = (probes: Probe[]) => Promise<Row[][]>;

export interface Found {
  exact: Posting[];
  /** The postings of words that the query's word may be a typo or a prefix of. */
  near: Posting[];
  /** What the postings that were read must be multiplied by, to count those that were not. */
  scale: number;
  /** The author's `greetingBy` mark, once for each time that an author greeted somebody by the word. */
  greetings: string[];
}

/** The first round reads this many rows, shared among the words. It shows which are common, and which missing. */
const FIRST_ROWS = 256;
const FIRST_ROWS_OF_A_WORD = 16;
/** The second reads about this many characters of older rows. A posting has some 15. */
const OLDER_CHARS = 400_000;
/** The second round also looks for similar spellings of a few words that at most `RARE` passages have. */
const NEAR = { words: 8, rows: 128 };
const RARE = 2;
const MIN_BEGINNING = 4;

interface Reading {
  word: Word;
  probe: Probe;
  rows: Row[];
}

export async function lookUp(read: Read, words: Word[], blocks: number): Promise<Found[]> {
  async function round(asked: Omit<Reading, 'rows'>[]): Promise<Reading[]> {
    const rows = asked.length > 0 ? await read(asked.map(({ probe }) => probe)) : [];
    return asked.map((reading, index) => ({ ...reading, rows: rows[index] ?? [] }));
  }

  const limit = Math.min(FIRST_ROWS_OF_A_WORD, Math.ceil(FIRST_ROWS / words.length));
  const first = await round(
    words.flatMap((word) => exactProbes(word.terms, blocks, limit).map((probe) => ({ word, probe }))),
  );
  const firstFound = words.map((word) => exactIn(first, word));

  const rare = words
    .filter((word, index) => word.weight === 1 && countPassages(firstFound[index]?.exact ?? []) <= RARE)
    .slice(0, NEAR.words);
  const cut = first.filter(isCut);
  const second = await round([
    ...cut.map((reading) => ({ word: reading.word, probe: olderThan(reading, OLDER_CHARS / cut.length) })),
    ...rare.flatMap((word) => nearProbes(word, blocks).map((probe) => ({ word, probe }))),
  ]);
  const older = second.slice(0, cut.length);
  const near = second.slice(cut.length);

  return words.map((word, index) => {
    const newest = firstFound[index] as Exact;
    const rest = exactIn(older, word);
    const unread = older.filter((reading) => reading.word === word && isCut(reading)).map(oldestBlockOf);
    return {
      exact: newest.exact.concat(rest.exact),
      greetings: newest.greetings.concat(rest.greetings),
      near: postingsOf(entriesOf(near, word).filter((entry) => isNear(word, entry))),
      scale: unread.length > 0 ? blocks / (blocks - Math.max(...unread)) : 1,
    };
  });
}

function exactProbes(terms: string[], below: number, limit: number): Probe[] {
  return [...new Set(terms.map(bucketOf))].map((bucket) => ({
    buckets: [bucket],
    holding: terms.filter((term) => bucketOf(term) === bucket).map(headingOf),
    below,
    limit,
  }));
}

const oldestBlockOf = ({ rows }: Reading): number => Math.min(...rows.map(({ block }) => block));
const isCut = (reading: Reading): boolean =>
  reading.rows.length === reading.probe.limit && oldestBlockOf(reading) > 0;

function olderThan(reading: Reading, chars: number): Probe {
  const meanChars = sum(reading.rows.map(({ entries }) => entries.length)) / reading.rows.length;
  return { ...reading.probe, below: oldestBlockOf(reading), limit: Math.ceil(chars / meanChars) };
}

function nearProbes({ text }: Word, below: number): Probe[] {
  const limit = NEAR.rows;
  const spellings = exactProbes(
    otherSpellingsOf(text).flatMap((word) => stemsOf(word)),
    below,
    FIRST_ROWS_OF_A_WORD,
  );
  if (!isSpelt(text) || text.length < MIN_BEGINNING) return spellings;
  // A typo in the letters that choose the bucket leaves the letters after them intact.
  const intact = text.slice(BUCKET_LETTERS + 1, 2 * BUCKET_LETTERS + 1).toWellFormed();
  const elsewhere = otherBeginningsOf(text, BUCKET_LETTERS).map(bucketOf);
  return [
    ...spellings,
    { buckets: [bucketOf(text)], holding: [''], below, limit },
    ...(elsewhere.length > 0 ? [{ buckets: elsewhere, holding: [intact], below, limit }] : []),
  ];
}

const entriesOf = (readings: Reading[], word: Word, starts?: string[]): Entry[] =>
  readings.flatMap((reading) =>
    reading.word === word ? reading.rows.flatMap((row) => entriesIn(row, starts)) : [],
  );

/** `flatMap` takes several times as long. */
function postingsOf(entries: Entry[]): Posting[] {
  const all: Posting[] = [];
  for (const entry of entries) for (const posting of entry.postings()) all.push(posting);
  return all;
}

type Exact = Pick<Found, 'exact' | 'greetings'>;

function exactIn(readings: Reading[], word: Word): Exact {
  const entries = entriesOf(readings, word, word.terms.map(headingOf));
  return {
    exact: postingsOf(entries.filter((entry) => !isGreeting(entry))),
    greetings: entries.filter(isGreeting).flatMap((entry) => entry.postings().map(() => entry.word)),
  };
}

function isNear({ text, terms }: Word, { term, word }: Entry): boolean {
  if (terms.includes(term)) return false;
  if (otherSpellingsOf(text).includes(word)) return true;
  if (!isSpelt(text) || !isSpelt(word) || text.length < MIN_BEGINNING) return false;
  return word.startsWith(text) || isTypoOf(text, word);
}
