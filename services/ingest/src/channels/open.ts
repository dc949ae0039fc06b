// The channels of every app. They follow the registry, so those of a stored app open, change and close with it.
import { canonicalJson, keyOf, type OwnWords, ownWords } from '@recado/contracts';
import type { Stop } from '@recado/platform';
import type { AppConfig } from '@recado/sdk';
import { type BuiltInSettings, isBuiltIn } from '@recado/sdk/channels/settings';
import { messageOf } from '@recado/text';
import type { Ingest } from '../inputs/order.ts';
import type { AppChannel, OpenChannel } from './channel.ts';
import { openReceiver } from './post-events.ts';
import { parseSettings } from './settings.ts';

type Definition = AppChannel['definition'];

/** A channel and its SDK are loaded only if an app has it. */
const BUILT_IN: Record<
  Exclude<keyof BuiltInSettings, 'webhook'>,
  () => Promise<{ open(settings: never, words: OwnWords): object | Promise<object> }>
> = {
  slack: () => import('./built-in/slack/slack.ts'),
  chatwoot: () => import('./built-in/chatwoot/chatwoot.ts'),
  whatsapp: () => import('./built-in/whatsapp/whatsapp.ts'),
  telegram: () => import('./built-in/telegram/telegram.ts'),
};

type Settings = Pick<AppConfig, 'channels' | 'events' | 'language' | 'words'>;
type Source = { own?: object; hash: string };
type OfApp = ReadonlyMap<string, OpenChannel>;

/** By app, and then by the channel's name. */
export class OpenChannels extends Map<string, OfApp> {
  /** A channel whose settings have not changed is kept, and so is its connection. */
  readonly #sources = new WeakMap<OpenChannel, Source>();
  readonly #listening = new Map<OpenChannel, Stop>();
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
    const before = this.get(app);
    const after = await this.#open(app, settings);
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

  async #stopListening(channel: OpenChannel): Promise<void> {
    const stop = this.#listening.get(channel);
    const log = this.#ingest?.log;
    this.#listening.delete(channel);
    await Promise.resolve(stop?.()).catch((err: unknown) => log?.warn({ err }, 'a channel did not close'));
  }

  async #open(app: string, settings: Settings): Promise<OfApp> {
    if (settings.events) await openReceiver(settings.events);
    const opened = new Map<string, OpenChannel>();
    const words = ownWords(settings);
    for (const [name, given] of Object.entries(settings.channels ?? {})) {
      if (!given) continue;
      // What the functions of a channel of the app's own have closed over cannot be compared.
      const own = isBuiltIn(name) ? undefined : given;
      const source = { own, hash: keyOf(canonicalJson([own ? null : given, words])) };
      const known = this.get(app)?.get(name);
      const before = known && this.#sources.get(known);
      const isSame = known && before?.hash === source.hash && before.own === own;
      const channel = isSame ? known : await openOne(app, name, given, words);
      this.#sources.set(channel, source);
      opened.set(name, channel);
    }
    return opened;
  }
}

async function openOne(app: string, name: string, given: object, ownWords: OwnWords): Promise<OpenChannel> {
  if (name === 'webhook') return (await import('./webhook.ts')).open(app, parseSettings(name, given));
  const definition = (
    isBuiltIn(name) && name !== 'webhook'
      ? await (await BUILT_IN[name]()).open(parseSettings(name, given) as never, ownWords)
      : readOwn(name, given)
  ) as Definition;
  const { adapt } = await import('./adapt.ts');
  return adapt({ app, name, title: definition.title ?? name, definition, ownWords });
}

/** Recado calls a channel's methods apart from it, and its author may have used `this`. A getter may throw, as for a missing secret. */
function readOwn(name: string, channel: object): object {
  try {
    const members = Object.entries(channel);
    return Object.fromEntries(
      members.map(([key, member]) => [key, typeof member === 'function' ? member.bind(channel) : member]),
    );
  } catch (error) {
    throw new Error(`channels.${name}: ${messageOf(error).replace(/\.$/, '')}`);
  }
}
