export type { Learner } from './profile/learn.ts';
export { memoryService } from './service.ts';
