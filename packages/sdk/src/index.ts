export type { ChannelsConfig } from './channels.ts';
export { createClient } from './client.ts';
export type {
  ClientOptions,
  KnowledgeResults,
  MemoryResults,
  Message,
  NewMessage,
  RecadoClient,
  SessionAddress,
  SessionEvent,
  StreamItem,
} from './client-api.ts';
export { RecadoError } from './client-api.ts';
export type { AppConfig, Config, KnowledgeDocument, McpServerConfig, SubAgentConfig } from './config.ts';
export { defineConfig } from './config.ts';
export type { EmbeddingConfig } from './embedding.ts';
export type { Tool, ToolContext } from './tool.ts';
export { defineTool } from './tool.ts';
