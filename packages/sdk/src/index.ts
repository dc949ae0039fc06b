export type { AppConfig, Config, EmbeddingConfig, KnowledgeDocument } from './config.ts';
export { defineConfig } from './config.ts';
export type { Tool, ToolContext } from './tool.ts';
export { defineTool } from './tool.ts';
