import type { FeedEventType } from './client-events.ts';

/** Usually from `process.env`. Only ingest needs it, so it may be missing where the other services run. */
type Setting = string | undefined;

/** With `signingSecret` events arrive by the Events API, and with `appToken` by Socket Mode. */
export interface SlackConfig {
  /** `xoxb-...` */
  botToken: Setting;
  signingSecret?: Setting;
  /** `xapp-...`, with the scope `connections:write`. */
  appToken?: Setting;
  /** Default: `https://slack.com/api/`. */
  apiUrl?: Setting;
}

/** Needs `webhookSecret`, or else `urlToken`. */
export interface ChatwootConfig {
  /** Where Chatwoot is, such as `https://app.chatwoot.com`. */
  url: Setting;
  accountId: Setting | number;
  /** The agent bot's access token. */
  botToken: Setting;
  /** The agent bot's id. With it, conversations that are assigned to another bot are left to that one. */
  botId?: Setting | number;
  /** The agent bot's secret, with which Chatwoot signs. */
  webhookSecret?: Setting;
  /** For a Chatwoot that does not sign: a secret of your own, which the bot's URL carries as `?token=`. */
  urlToken?: Setting;
  /** Logs what the customer and Chatwoot's people write during a hand-off, so that the agent knows it. Default: false. */
  logHandoffs?: boolean;
}

/** One number of WhatsApp's Cloud API. */
export interface WhatsAppConfig {
  /** Meta's id for the number, which is not the number itself. */
  phoneNumberId: Setting;
  accessToken: Setting;
  /** The Meta app's secret, with which webhooks are signed. */
  appSecret: Setting;
  /** A secret of your own, which Meta sends when you give it the webhook's address. */
  verifyToken: Setting;
  /** An approved template without variables. It is sent in place of a reply once the 24-hour window has closed. */
  template?: { name: Setting; language: Setting };
  /** What Meta lets the number send and receive. An outreach uses half of it. Default: 80. */
  messagesPerSecond?: Setting | number;
  /** Default: `https://graph.facebook.com/v26.0`. */
  apiUrl?: Setting;
}

/** With `webhookSecret` updates arrive by webhook, and without it by long polling. */
export interface TelegramConfig {
  /** From BotFather. */
  botToken: Setting;
  /** The `secret_token` that `setWebhook` was given. */
  webhookSecret?: Setting;
  /** Default: `https://api.telegram.org`. */
  apiUrl?: Setting;
}

/** A webhook that receives the outcome of each message posted to the app's HTTP API. */
export interface WebhookConfig {
  url: Setting;
  /** `whsec_` and at least 24 random bytes in base64. */
  secret: Setting;
}

/** Where an app's events are posted. */
export interface EventsConfig extends WebhookConfig {
  /** Default: all. The feed has every type, whatever is posted. */
  types?: FeedEventType[];
}

export interface ChannelsConfig {
  slack?: SlackConfig;
  chatwoot?: ChatwootConfig;
  whatsapp?: WhatsAppConfig;
  telegram?: TelegramConfig;
  webhook?: WebhookConfig;
}
