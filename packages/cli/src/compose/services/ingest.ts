import { dirname, resolve } from 'node:path';
import {
  catchUpWithAgent,
  createApi,
  ingestService,
  loadConfiguredKnowledge,
  openChannels,
  openReceiver,
} from '@recado/ingest';
import { keysByApp, requireListedKeys } from '../../config/keys.ts';
import type { ConfiguredFiles } from '../../files/configured.ts';
import { inert } from '../../terminal/render.ts';
import type { Prepared, Setup } from '../setup.ts';

export async function prepare(setup: Setup): Promise<Prepared<'ingest'>> {
  const { config, settings } = setup;
  const { apps } = config;
  requireListedKeys(config);
  const channels = setup.channels ?? (await openChannels(apps));
  for (const [app, { events }] of Object.entries(apps)) if (events) await openReceiver(app, events);
  const files = await readKnowledgeFiles(setup);
  let isKnowledgeLoaded = false;
  return {
    definition: ingestService(apps, channels),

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
      const api = await createApi(ingest, {
        apps: Object.keys(apps),
        appsWithBeforeTurn: Object.keys(apps).filter((name) => apps[name]?.hooks?.beforeTurn),
        channels,
        retention: apps,
        limits: {
          maxBacklog: settings.RECADO_MAX_BACKLOG,
          messagesPerMinute: settings.RECADO_MESSAGES_PER_MINUTE,
        },
        keys: { general: settings.RECADO_API_KEYS, byApp: keysByApp(config) },
        adminKey: settings.RECADO_ADMIN_KEY,
        browsers: new Map(Object.entries(apps).map(([name, { browser = {} }]) => [name, browser])),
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
    const read = await readConfiguredFiles(knowledgeFiles, resolve(dirname(settings.RECADO_CONFIG ?? '.')));
    if (read.warnings.length > 0)
      announce([`In the knowledgeFiles of ${app}:`, ...read.warnings.map(inert)].join('\n  '));
    files.set(app, read);
  }
  return files;
}
