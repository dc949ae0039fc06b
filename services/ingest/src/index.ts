export { openChannels } from './channels/open.ts';
export { type ApiOptions, createApi } from './http/api.ts';
export { loadConfiguredKnowledge } from './knowledge.ts';
export { ingestService } from './service.ts';
