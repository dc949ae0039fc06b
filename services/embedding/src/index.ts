export { embeddingService } from './service.ts';
