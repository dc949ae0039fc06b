export { createApi } from './api/server.ts';
export type { Channels } from './channels/channel.ts';
export { inMemoryChannel } from './channels/in-memory.ts';
export { openChannels } from './channels/open.ts';
export { openReceiver } from './channels/post-events.ts';
export { timedHandoffs } from './handoffs/clock.ts';
export { catchUpWithAgent } from './inputs/catch-up.ts';
export { loadConfiguredKnowledge } from './knowledge/index.ts';
export { ingestService } from './service.ts';
