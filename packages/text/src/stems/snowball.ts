import { createRequire } from 'node:module';
import type { Stemmer } from 'snowball-stemmers';

const REMEMBERED_WORDS = 20_000;

/** The library is large, and most processes that import this package never stem. So it loads at first use. */
export function snowballStemmer(language: 'english' | 'russian'): (word: string) => string {
  let stemmer: Stemmer | undefined;
  const known = new Map<string, string>();
  return (word) => {
    if (known.size >= REMEMBERED_WORDS) known.clear();
    stemmer ??= createRequire(import.meta.url)('snowball-stemmers').newStemmer(language) as Stemmer;
    const stem = known.get(word) ?? stemmer.stem(word);
    known.set(word, stem);
    return stem;
  };
}
