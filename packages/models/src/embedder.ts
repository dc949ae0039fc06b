export interface Embedder {
  /** As the config names it. Vectors of two models are never compared. */
  name: string;
  /** By OpenTelemetry's name, where it has one. */
  provider: string;
  /** For a model that has only one size. */
  dimensions?: number;
  /** The most texts in one call. */
  batchSize: number;
  /** The cosine similarity below which this model's vectors are unrelated. */
  minSimilarity: number;
  /** Returns what the provider gave, unchecked. Throws only a `ModelError`. */
  embed(texts: string[], purpose: 'document' | 'query', signal: AbortSignal): Promise<number[][]>;
}

export interface Reranker {
  /** The log-odds that each text answers the query. When the signal aborts, it gives those that it has so far. */
  score(query: string, texts: string[], signal: AbortSignal): Promise<number[]>;
}
