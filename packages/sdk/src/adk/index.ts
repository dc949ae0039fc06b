export { RecadoError } from '../client/error.ts';
export type { RecadoOptions } from './connection.ts';
export { RecadoMemoryService } from './memory.ts';
export { RecadoSessionService } from './sessions.ts';
