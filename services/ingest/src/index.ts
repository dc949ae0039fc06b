export { createApi } from './api/server.ts';
export { sourceIn, upgradeStoredApps } from './apps/index.ts';
export { inMemoryChannel } from './channels/in-memory.ts';
export { OpenChannels } from './channels/open.ts';
export { openReceiver } from './channels/post-events.ts';
export { timedHandoffs } from './handoffs/clock.ts';
export { catchUpWithAgent } from './inputs/catch-up.ts';
export { loadConfiguredKnowledge } from './knowledge/index.ts';
export { ingestService } from './service.ts';
