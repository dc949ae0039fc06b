import { type OwnWords, ownWords } from '@recado/contracts';
import type { AppConfig, ChannelsConfig } from '@recado/sdk';
import type { Channel, Channels } from './channel.ts';
import { withSettings } from './settings.ts';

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
      const channel = await withSettings(app, ['channels', name], config, (trimmed) =>
        open(app, trimmed, ownWords(settings)),
      );
      opened.set(app, (opened.get(app) ?? new Map()).set(name, channel));
    }
  }
  return opened;
}
