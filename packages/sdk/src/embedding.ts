export interface EmbeddingConfig {
  /** A Gemini model, or `none`. Default: `gemini-embedding-2` with `GEMINI_API_KEY`, else `none`. */
  model?: string;
  /** Default: 1536. */
  dimensions?: number;
  /** The cosine similarity below which a passage is unrelated to a query. The default suits the provider. */
  minSimilarity?: number;
}
