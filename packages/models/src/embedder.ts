import type { Credential } from './credential.ts';

export interface Embedder {
  /** The model's name in the config. Vectors of two models are never compared. */
  name: string;
  /** The provider's name in OpenTelemetry's conventions, where it has one. */
  provider: string;
  credential?: Credential;
  /** Set if the model's vectors have a fixed size. */
  dimensions?: number;
  /** The most texts in one call. */
  batchSize: number;
  /** The cosine similarity below which this model's vectors are unrelated. */
  minSimilarity: number;
  /** Returns what the provider gave, unchecked, and passes on its count of tokens if it gives one. Throws only a `ModelError`. */
  embed(
    texts: string[],
    purpose: 'document' | 'query',
    signal: AbortSignal,
    onTokens?: (count: number) => void,
  ): Promise<number[][]>;
}

export interface Reranker {
  /** Returns the log-odds that each text answers the query. If the signal aborts, returns the scores computed so far. */
  score(query: string, texts: string[], signal: AbortSignal): Promise<number[]>;
}
