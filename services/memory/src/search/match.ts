// The first step of ranking: BM25 within one scope, to find the passages that deserve a closer look.
import { DAY_MS, type Period } from '@recado/text';
import type { Question } from './question.ts';
import { BM25, BOOSTS, NAME_WEIGHT } from './weights.ts';

export interface Posting {
  term: string;
  passage: string;
  frequency: number;
  termCount: number;
  writtenAt: number;
}

export interface ScopeSize {
  passages: number;
  terms: number;
}

export interface Scored {
  id: string;
  score: number;
  writtenAt: number;
  isVerbatim: boolean;
}

export interface Match extends Scored {
  /** What each word of the question earns here: 0 if the passage lacks it. */
  earned: number[];
}

/** Best first. */
export function matchesOf(
  { words, verbatim, periods }: Question,
  postings: Posting[],
  size: ScopeSize,
): Match[] {
  const matches = new Map<string, Match>();
  function matchOf({ passage: id, writtenAt }: Posting): Match {
    const match = matches.get(id) ?? {
      id,
      score: 0,
      writtenAt,
      isVerbatim: false,
      earned: words.map(() => 0),
    };
    matches.set(id, match);
    return match;
  }

  const meanLength = size.terms / size.passages || 1;
  for (const [index, { terms, isName }] of words.entries()) {
    const found = postings.filter(({ term }) => terms.includes(term));
    const spread = Math.min(new Set(found.map(({ passage }) => passage)).size, size.passages);
    const worth = Math.log((size.passages + 1) / (spread + 0.5)) * (isName ? NAME_WEIGHT : 1);
    for (const posting of found) {
      const { earned } = matchOf(posting);
      earned[index] = Math.max(earned[index] ?? 0, worth * saturated(posting, meanLength));
    }
  }
  for (const posting of postings) if (posting.term === verbatim) matchOf(posting).isVerbatim = true;
  for (const match of matches.values()) match.score = sum(match.earned) * dateBoost(match.writtenAt, periods);
  return [...matches.values()].sort(bestFirst);
}

function saturated({ frequency, termCount }: Posting, meanLength: number): number {
  const { k1, b } = BM25;
  return (frequency * (k1 + 1)) / (frequency + k1 * (1 - b + (b * termCount) / meanLength));
}

/** Near misses count for less: time zones differ, and people tell of things in the week after they happen. */
export function dateBoost(writtenAt: number, periods: Period[]): number {
  const within = (beforeMs: number, afterMs: number): boolean =>
    periods.some(({ from, to }) => writtenAt >= from - beforeMs && writtenAt < to + afterMs);
  if (within(0, 0)) return BOOSTS.date;
  return within(DAY_MS / 2, 7 * DAY_MS) ? BOOSTS.nearDate : 1;
}

export const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);

/** The query's very words first. Of equals the newer, and then an order that is the same on every database. */
export const bestFirst = (a: Scored, b: Scored): number =>
  Number(b.isVerbatim) - Number(a.isVerbatim) ||
  (a.isVerbatim ? 0 : b.score - a.score) ||
  b.writtenAt - a.writtenAt ||
  (a.id < b.id ? -1 : 1);
