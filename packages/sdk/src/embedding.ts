export interface EmbeddingConfig {
  /**
   * A Gemini model, `openai/NAME`, `local/ORG/NAME`, `local/./FOLDER` or `none`.
   * Default: `gemini-embedding-2` with `GEMINI_API_KEY` or Vertex AI, else `none`.
   */
  model?: string;
  /** Default: 1536, or a local model's own size. */
  dimensions?: number;
  /** The cosine similarity below which a passage is unrelated to a query. The default suits the provider. */
  minSimilarity?: number;
  /** A cross-encoder that reorders the best hits: `local/ORG/NAME` or `local/./FOLDER`. Default: none. */
  reranker?: string;
}
