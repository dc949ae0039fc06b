export type { ChatModel, ModelReply, Prompt, ToolDeclaration } from './chat.ts';
export { chooseChatModel, chooseEmbedder, MissingKey, type ProviderSettings } from './choose.ts';
export type { Embedder } from './embedder.ts';
export { ModelError } from './errors.ts';
export { offlineModel } from './offline/model.ts';
