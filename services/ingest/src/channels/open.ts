// The channels of every app. They follow the registry, so those of a stored app open, change and close with it.
import { canonicalJson, keyOf, type OwnWords, ownWords } from '@recado/contracts';
import type { Stop } from '@recado/platform';
import type { AppConfig, ChannelsConfig } from '@recado/sdk';
import type { Ingest } from '../inputs/order.ts';
import type { Channel } from './channel.ts';
import { openReceiver } from './post-events.ts';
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

type Settings = Pick<AppConfig, 'channels' | 'events' | 'language' | 'words'>;
type OfApp = ReadonlyMap<string, Channel>;

/** By app, and then by the channel's name. */
export class OpenChannels extends Map<string, OfApp> {
  /** A channel whose settings have not changed is kept, and so is its connection. */
  readonly #hashes = new WeakMap<Channel, string>();
  readonly #listening = new Map<Channel, Stop>();
  #ingest?: Ingest;

  /** Throws if a setting is wrong. Nothing is contacted, and nothing changes. */
  async check(app: string, settings: Settings): Promise<void> {
    for (const [name, { account }] of await this.#open(app, settings)) {
      const isOthers = ([other, ofApp]: [string, OfApp]): boolean =>
        other !== app && ofApp.get(name)?.account === account;
      if (account && [...this].some(isOthers))
        throw new Error(`channels.${name}: ${account} belongs to another app`);
    }
  }

  /** With no settings, the app's channels close. Throws as `check` does. */
  async update(app: string, settings: Settings = {}): Promise<void> {
    const [before, after] = [this.get(app), await this.#open(app, settings)];
    if (after.size > 0) this.set(app, after);
    else this.delete(app);
    for (const [name, channel] of before ?? [])
      if (after.get(name) !== channel) void this.#stopListening(channel);
    this.#listenTo(after);
  }

  /** Connects the channels that Recado connects to, now and as they come. */
  listen(ingest: Ingest): Stop {
    this.#ingest = ingest;
    for (const ofApp of this.values()) this.#listenTo(ofApp);
    return () => {
      this.#ingest = undefined;
      return Promise.all([...this.#listening.keys()].map((channel) => this.#stopListening(channel)));
    };
  }

  #listenTo(ofApp: OfApp): void {
    for (const channel of ofApp.values())
      if (this.#ingest && channel.listen && !this.#listening.has(channel))
        this.#listening.set(channel, channel.listen(this.#ingest));
  }

  async #stopListening(channel: Channel): Promise<void> {
    const [stop, log] = [this.#listening.get(channel), this.#ingest?.log];
    this.#listening.delete(channel);
    await Promise.resolve(stop?.()).catch((err: unknown) => log?.warn({ err }, 'a channel did not close'));
  }

  async #open(app: string, settings: Settings): Promise<OfApp> {
    if (settings.events) await openReceiver(settings.events);
    const [opened, words] = [new Map<string, Channel>(), ownWords(settings)];
    for (const [name, given] of Object.entries(settings.channels ?? {})) {
      if (!given) continue;
      const [hash, known] = [keyOf(canonicalJson([given, words])), this.get(app)?.get(name)];
      const channel =
        known && this.#hashes.get(known) === hash ? known : await openOne(app, name, given, words);
      this.#hashes.set(channel, hash);
      opened.set(name, channel);
    }
    return opened;
  }
}

async function openOne(app: string, name: string, given: unknown, words: OwnWords): Promise<Channel> {
  const { open } = await MODULES[name as keyof ChannelsConfig]();
  return withSettings(['channels', name], given, (config) => open(app, config, words));
}
