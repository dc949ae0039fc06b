import { createRequire } from 'node:module';
import type { Stemmer } from 'snowball-stemmers';

/** The library is large, and most processes that import this package never stem. So it loads at first use. */
export function snowballStemmer(language: 'english' | 'russian'): (word: string) => string {
  let stemmer: Stemmer | undefined;
  return (word) => {
    stemmer ??= createRequire(import.meta.url)('snowball-stemmers').newStemmer(language) as Stemmer;
    return stemmer.stem(word);
  };
}
