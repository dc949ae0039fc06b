import {
  catchUpWithAgent,
  createApi,
  ingestService,
  loadConfiguredKnowledge,
  OpenChannels,
  sourceIn,
  upgradeStoredApps,
} from '@recado/ingest';
import { keysByApp, requireListedKeys } from '../../config/keys.ts';
import { configFolder } from '../../config/settings.ts';
import type { ConfiguredFiles } from '../../files/configured.ts';
import { printable } from '../../terminal/text.ts';
import type { Prepared, Setup } from '../setup.ts';

export async function prepare(setup: Setup): Promise<Prepared<'ingest'>> {
  const { config, settings } = setup;
  const { apps } = config;
  requireListedKeys(config);
  const { channels = new OpenChannels() } = setup;
  if (!setup.channels) await setup.apps.follow((app, settings) => channels.update(app, settings));
  const files = await readKnowledgeFiles(setup);
  let isKnowledgeLoaded = false;
  return {
    definition: ingestService(setup.apps, channels),
    appsIn: sourceIn,

    async createApi(ingest, checks, stack) {
      stack.defer(await catchUpWithAgent(ingest));
      for (const [name, app] of isKnowledgeLoaded ? [] : Object.entries(apps)) {
        const { documents = [], isUnread } = files.get(name) ?? {};
        const byId = new Map(
          [...documents, ...(app.knowledge ?? [])].map((document) => [document.id, document]),
        );
        await loadConfiguredKnowledge(ingest, name, [...byId.values()], isUnread);
      }
      isKnowledgeLoaded = true;
      files.clear();
      await upgradeStoredApps(ingest);
      const api = await createApi(ingest, {
        channels,
        limits: {
          maxBacklog: settings.RECADO_MAX_BACKLOG,
          messagesPerMinute: settings.RECADO_MESSAGES_PER_MINUTE,
        },
        keys: { general: settings.RECADO_API_KEYS, byApp: keysByApp(config) },
        adminKey: settings.RECADO_ADMIN_KEY,
        trustedProxies: settings.RECADO_TRUSTED_PROXIES,
        checks,
      });
      stack.defer(() => api.close());
      return api;
    },
  };
}

/** By app. They are read before any service starts, whose memory would count against the cap on reading. */
async function readKnowledgeFiles({
  config,
  settings,
  announce,
}: Setup): Promise<Map<string, ConfiguredFiles>> {
  const files = new Map<string, ConfiguredFiles>();
  for (const [app, { knowledgeFiles }] of Object.entries(config.apps)) {
    if (!knowledgeFiles) continue;
    const { readConfiguredFiles } = await import('../../files/configured.ts');
    const read = await readConfiguredFiles(knowledgeFiles, configFolder(settings));
    if (read.warnings.length > 0)
      announce([`In the knowledgeFiles of ${app}:`, ...read.warnings.map(printable)].join('\n  '));
    files.set(app, read);
  }
  return files;
}
