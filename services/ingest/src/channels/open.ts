import { isJsonObject, type OwnWords, ownWords } from '@recado/contracts';
import { StartupError } from '@recado/platform';
import type { AppConfig, ChannelsConfig } from '@recado/sdk';
import { z } from 'zod';
import type { Channel, Channels } from './channel.ts';

/** A channel and its SDK are loaded only if an app has it. */
const MODULES: Record<
  keyof ChannelsConfig,
  () => Promise<{ open(app: string, config: unknown, words: OwnWords): Channel | Promise<Channel> }>
> = {
  slack: () => import('./slack/slack.ts'),
  chatwoot: () => import('./chatwoot/chatwoot.ts'),
  whatsapp: () => import('./whatsapp/whatsapp.ts'),
  telegram: () => import('./telegram/telegram.ts'),
  webhook: () => import('./webhook.ts'),
};

/** Checks the channels' settings. Nothing is contacted yet. */
export async function openChannels(
  apps: Record<string, Pick<AppConfig, 'channels' | 'language' | 'words'>>,
): Promise<Channels> {
  const opened = new Map<string, Map<string, Channel>>();
  for (const [app, settings] of Object.entries(apps)) {
    for (const [name, config] of Object.entries(settings.channels ?? {})) {
      if (!config) continue;
      const { open } = await MODULES[name as keyof ChannelsConfig]();
      try {
        opened.set(
          app,
          (opened.get(app) ?? new Map()).set(
            name,
            await open(app, withoutBlanks(config), ownWords(settings)),
          ),
        );
      } catch (error) {
        if (!(error instanceof z.ZodError)) throw error;
        const faults = error.issues.map(
          ({ path, message }) => `${['channels', name, ...path].join('.')} ${message}`,
        );
        throw new StartupError(`App "${app}": ${faults.join('; ')}.`);
      }
    }
  }
  return opened;
}

/** Trims each setting, since a secret read from a file ends in a line break. An empty setting counts as unset. */
function withoutBlanks(setting: unknown): unknown {
  if (typeof setting === 'boolean') return setting;
  if (!isJsonObject(setting)) return String(setting ?? '').trim() || undefined;
  return Object.fromEntries(Object.entries(setting).map(([key, value]) => [key, withoutBlanks(value)]));
}
