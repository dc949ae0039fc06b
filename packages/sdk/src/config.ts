import type { EmbeddingConfig } from './embedding.ts';
import type { Tool } from './tool.ts';

export interface KnowledgeDocument {
  id: string;
  title?: string;
  text: string;
}

export interface AppConfig {
  /** The system instruction. `{name}` is replaced where the state has a key of that name. */
  instruction: string;
  /** A Gemini model, or `offline`. Default: `gemini-3.8-flash` with `GEMINI_API_KEY`, else `offline`. */
  model?: string;
  /** What the user gets when the model gives nothing usable. */
  fallbackReply?: string;
  tools?: Tool[];
  /** Offers the `handoff` tool. Default: false. */
  handoff?: boolean;
  /** What the user gets when the model hands off without a word. */
  handoffReply?: string;
  /** Offers `load_memory`, and preloads memory on a session's first turn. Default: true. */
  memory?: boolean;
  /** Offers `faq_lookup`. Default: true. */
  faq?: boolean;
  /** Put into the app's knowledge base at start. */
  knowledge?: KnowledgeDocument[];
  /** A session that is silent for this long finishes by itself. Default: 300. */
  idleSeconds?: number;
  /** Sessions and memories are deleted once they are this old. Default: they are kept. */
  retentionDays?: number;
  /** The most rounds of tool calls in one turn. Default: 32. */
  maxSteps?: number;
  /** The token budget for the conversation in a prompt. Default: 32,000. */
  historyTokens?: number;
}

export interface Config {
  apps: Record<string, AppConfig>;
  embedding?: EmbeddingConfig;
}

export function defineConfig(config: Config): Config {
  return config;
}
