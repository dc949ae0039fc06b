export { MissingKey, type ProviderSettings } from './access.ts';
export * from './chat.ts';
export * from './choose-chat.ts';
export * from './choose-embedder.ts';
export * from './embedder.ts';
export { ModelError } from './errors.ts';
export { portableName } from './names.ts';
export { offlineModel } from './offline/model.ts';
