export type { OpenAiMessage } from './rules.ts';
export { call, callDeltas, type Reply, say, textDeltas } from './script.ts';
export { StandIn } from './server.ts';
