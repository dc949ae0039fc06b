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

/** Is sent the outcome of each message that was posted to the app's HTTP API. */
export interface WebhookConfig {
  url: Setting;
  /** `whsec_` and at least 24 random bytes in base64. */
  secret: Setting;
}

export interface ChannelsConfig {
  slack?: SlackConfig;
  chatwoot?: ChatwootConfig;
  webhook?: WebhookConfig;
}
