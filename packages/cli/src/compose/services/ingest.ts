import { createApi, ingestService, loadConfiguredKnowledge, openChannels } from '@recado/ingest';
import type { Prepared, Setup } from '../setup.ts';

export async function prepare({ config: { apps }, settings, stack }: Setup): Promise<Prepared<'ingest'>> {
  const channels = await openChannels(apps);
  return {
    definition: ingestService(apps, channels),

    async openApi(ingest, checks) {
      for (const [name, app] of Object.entries(apps))
        await loadConfiguredKnowledge(ingest, name, app.knowledge ?? []);
      const api = await createApi(ingest, {
        apps: Object.keys(apps),
        channels,
        limits: {
          maxBacklog: settings.RECADO_MAX_BACKLOG,
          messagesPerMinute: settings.RECADO_MESSAGES_PER_MINUTE,
        },
        keys: settings.RECADO_API_KEYS,
        adminKey: settings.RECADO_ADMIN_KEY,
        checks,
      });
      stack.defer(() => api.close());
      return api.listen({ host: settings.HOST, port: settings.PORT });
    },
  };
}
