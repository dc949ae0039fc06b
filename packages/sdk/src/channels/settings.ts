// The settings of the built-in channels. The config's type, its check and ingest's check all follow from these schemas.
// An error message is printed after the setting's name, never with its value.
import { z } from 'zod';
import type { FeedEventType } from '../client/events.ts';
import type { AnyChannel } from './channel.ts';

const unless = (set: string) => ({
  error: ({ input }: { input?: unknown }) => (input === undefined ? 'is not set, and ingest needs it' : set),
});

const Text = z.string(unless('must be text'));
const Token = Text.regex(/^[!-~]+$/, 'must hold no spaces, and only ASCII');
const HttpUrl = Text.refine(
  (url) => /^https?:\/\/[^/@]+(\/|$)/i.test(url) && URL.canParse(url),
  'must be an http:// or https:// address, with no user or password',
);
/** An address that paths are added to. */
const Root = HttpUrl.transform((url) => url.replace(/\/+$/, ''));

const digits = (pattern: RegExp, message: string) =>
  z
    .union([z.string(), z.number()], unless(message))
    .refine((value) => pattern.test(String(value)), message)
    .transform(Number);

export const BuiltInSettings = z.object({
  /** With `signingSecret` events arrive by the Events API, and with `appToken` by Socket Mode. */
  slack: z
    .strictObject({
      /** `xoxb-...` */
      botToken: Token,
      signingSecret: Text.optional(),
      /** `xapp-...`, with the scope `connections:write`. */
      appToken: Token.startsWith('xapp-', 'must be an app-level token, which starts with "xapp-"').optional(),
      /** Default: `https://slack.com/api/`. */
      apiUrl: HttpUrl.optional(),
    })
    .refine(
      ({ signingSecret, appToken }) => signingSecret ?? appToken,
      'needs signingSecret for the Events API, or appToken for Socket Mode, and neither is set',
    ),

  /** Needs `webhookSecret`, or else `urlToken`. */
  chatwoot: z
    .strictObject({
      /** Where Chatwoot is, such as `https://app.chatwoot.com`. */
      url: Root,
      accountId: digits(/^\d{1,15}$/, 'must be the number after /accounts/ in its address'),
      /** The agent bot's access token. */
      botToken: Token,
      /** The agent bot's id. With it, conversations that are assigned to another bot are left to that one. */
      botId: digits(/^\d{1,15}$/, "must be the bot's number").optional(),
      /** The agent bot's secret, with which Chatwoot signs. */
      webhookSecret: Text.optional(),
      /** For a Chatwoot that does not sign: a secret of your own, which the bot's URL carries as `?token=`. */
      urlToken: Text.regex(/^[\w-]{16,}$/, 'must be at least 16 letters, digits, "-" or "_"').optional(),
      /** Logs what the customer and Chatwoot's people write during a hand-off, so that the agent knows it. Default: false. */
      logHandoffs: z.boolean('must be true or false').optional(),
    })
    .refine(
      ({ webhookSecret, urlToken }) => webhookSecret ?? urlToken,
      'needs webhookSecret, or urlToken for a Chatwoot that does not sign, and neither is set',
    ),

  /** One number of WhatsApp's Cloud API. */
  whatsapp: z.strictObject({
    /** Meta's id for the number, which is not the number itself. */
    phoneNumberId: Text.regex(/^\w{1,32}$/, "must be Meta's id for the number, and not the number itself"),
    accessToken: Token,
    /** The Meta app's secret, with which webhooks are signed. */
    appSecret: Text,
    /** A secret of your own, which Meta sends when you give it the webhook's address. */
    verifyToken: Text,
    /** An approved template without variables. It is sent in place of a reply once the 24-hour window has closed. */
    template: z.strictObject({ name: Text, language: Text }).optional(),
    /** What Meta lets the number send and receive. An outreach uses half of it. Default: 80. */
    messagesPerSecond: digits(/^[1-9]\d{0,3}$/, 'must be a number from 1 to 9999').default(80),
    /** Default: `https://graph.facebook.com/v26.0`. */
    apiUrl: Root.optional(),
  }),

  /** With `webhookSecret` updates arrive by webhook, and without it by long polling. */
  telegram: z.strictObject({
    /** From BotFather. */
    botToken: Text.regex(/^[\w:-]+$/, 'must be the token from BotFather, such as 123456:ABC-DEF'),
    /** The `secret_token` that `setWebhook` was given. */
    webhookSecret: Text.regex(/^[\w-]{1,256}$/, 'must be up to 256 letters, digits, "-" or "_"').optional(),
    /** Default: `https://api.telegram.org`. */
    apiUrl: Root.default('https://api.telegram.org'),
  }),

  /** A webhook that receives the outcome of each message posted to the app's HTTP API. */
  webhook: z.strictObject({
    url: HttpUrl,
    /** `whsec_` and at least 24 random bytes in base64. */
    secret: Text.refine(
      (secret) =>
        z
          .base64()
          .min(32)
          .safeParse(/^whsec_(.*)$/.exec(secret)?.[1]).success,
      'must be "whsec_" and at least 24 bytes in base64, as from: echo whsec_$(openssl rand -base64 32)',
    ),
  }),
});

/** As ingest has checked them. */
export type BuiltInSettings = z.output<typeof BuiltInSettings>;

export const isBuiltIn = (name: string): name is keyof BuiltInSettings =>
  Object.hasOwn(BuiltInSettings.shape, name);

/** A setting is usually from `process.env`. Only ingest needs it, so it may be missing where the other services run. */
type Unchecked<T> = T extends object ? { [Name in keyof T]: Unchecked<T[Name]> | undefined } : T;

type BuiltInConfig = Partial<Unchecked<z.input<typeof BuiltInSettings>>>;

/** The built-in channels by their settings, and under any other name a channel of your own. */
export interface ChannelsConfig extends BuiltInConfig {
  [name: string]: AnyChannel | BuiltInConfig[keyof BuiltInConfig];
}

/** Where an app's events are posted. */
export type EventsConfig = NonNullable<BuiltInConfig['webhook']> & {
  /** Default: all. The feed has every type, whatever is posted. */
  types?: FeedEventType[];
};
