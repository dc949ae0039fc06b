export { memoryService } from './service.ts';
