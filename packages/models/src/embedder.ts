export interface Embedder {
  /** As the config names it. Vectors of two models are never compared. */
  name: string;
  /** The most texts in one call. */
  batchSize: number;
  /** The cosine similarity below which this model's vectors are unrelated. */
  minSimilarity: number;
  /** Returns what the provider gave, unchecked. Throws only a `ModelError`. */
  embed(texts: string[], purpose: 'document' | 'query', signal: AbortSignal): Promise<number[][]>;
}
