export { type EmbeddingOptions, embeddingService } from './service.ts';
