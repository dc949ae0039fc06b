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

export interface Ranked {
  id: string;
  score: number;
}

const K1 = 1.2;
const B = 0.75;
/** What a perfect vector match adds, where the best keyword match counts 1. */
const VECTOR_WEIGHT = 1;

/** BM25 within the scope, with the vectors' closeness added by weight. Best first, and of equals the newer. */
export function rank(
  postings: Posting[],
  size: ScopeSize,
  neighbours: { id: string; closeness: number }[],
): Ranked[] {
  const scores = bm25(postings, size);
  const best = [...scores.values()].reduce((a, b) => Math.max(a, b), 0);
  for (const [id, score] of scores) scores.set(id, score / best);
  for (const { id, closeness } of neighbours)
    scores.set(id, (scores.get(id) ?? 0) + VECTOR_WEIGHT * closeness);

  const times = new Map(postings.map(({ passage, writtenAt }) => [passage, writtenAt]));
  const timeOf = ({ id }: Ranked): number => times.get(id) ?? 0;
  return [...scores]
    .map(([id, score]) => ({ id, score: Number(score.toFixed(6)) }))
    .sort((a, b) => b.score - a.score || timeOf(b) - timeOf(a) || (a.id < b.id ? -1 : 1));
}

function bm25(postings: Posting[], { passages, terms }: ScopeSize): Map<string, number> {
  const spread = new Map<string, number>();
  for (const { term } of postings) spread.set(term, (spread.get(term) ?? 0) + 1);

  const scores = new Map<string, number>();
  for (const { term, passage, frequency, termCount } of postings) {
    const rarity = Math.log((passages + 1) / (Math.min(spread.get(term) ?? 0, passages) + 0.5));
    const length = termCount / (terms / passages || 1);
    const weight = (frequency * (K1 + 1)) / (frequency + K1 * (1 - B + B * length));
    scores.set(passage, (scores.get(passage) ?? 0) + rarity * weight);
  }
  return scores;
}
