export type { AppConfig, Config, KnowledgeDocument, McpServerConfig, SubAgentConfig } from './config.ts';
export { defineConfig } from './config.ts';
export type { EmbeddingConfig } from './embedding.ts';
export type { Tool, ToolContext } from './tool.ts';
export { defineTool } from './tool.ts';
