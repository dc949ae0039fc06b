export type { OpenAiMessage } from './rules.ts';
export { type Asked, call, callDeltas, type Reply, say, textDeltas } from './script.ts';
export { StandIn } from './server.ts';
