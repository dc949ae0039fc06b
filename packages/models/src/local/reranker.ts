import type { Reranker } from '../embedder.ts';
import { type LocalPlaces, loadLocal } from './load.ts';

/** A cross-encoder, which reads the query and one text together. */
export function localReranker(name: string, places: LocalPlaces): Promise<Reranker> {
  return loadLocal(name, places, async (transformers, id, options) => {
    const tokenize = await transformers.AutoTokenizer.from_pretrained(id);
    const model = await transformers.AutoModelForSequenceClassification.from_pretrained(id, options);

    async function scoreOf(query: string, text: string): Promise<number> {
      const { logits } = await model(tokenize(query, { text_pair: text, truncation: true }));
      if (logits.data.length !== 1) throw new Error('it is no cross-encoder with one score');
      return Number(logits.data[0]);
    }
    await scoreOf('a', 'a');

    return {
      async score(query, texts, signal) {
        const scores: number[] = [];
        for (const text of texts) if (!signal.aborted) scores.push(await scoreOf(query, text));
        return scores;
      },
    };
  });
}
