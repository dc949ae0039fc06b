import { FeedEventType } from '@recado/contracts';
import type { ChannelsConfig, EventsConfig } from '@recado/sdk';
import { z } from 'zod';

/** Every process loads the config, so only the shape is checked here. Ingest checks the values. */
const Setting = z.string().optional();
const Numbered = z.union([z.string(), z.number(), z.nan()]).optional();

export const Channels = z.strictObject({
  slack: z
    .strictObject({ botToken: Setting, signingSecret: Setting, appToken: Setting, apiUrl: Setting })
    .optional(),
  chatwoot: z
    .strictObject({
      url: Setting,
      accountId: Numbered,
      botToken: Setting,
      botId: Numbered,
      webhookSecret: Setting,
      urlToken: Setting,
      logHandoffs: z.boolean().optional(),
    })
    .optional(),
  whatsapp: z
    .strictObject({
      phoneNumberId: Setting,
      accessToken: Setting,
      appSecret: Setting,
      verifyToken: Setting,
      template: z.strictObject({ name: Setting, language: Setting }).optional(),
      messagesPerSecond: Numbered,
      apiUrl: Setting,
    })
    .optional(),
  telegram: z.strictObject({ botToken: Setting, webhookSecret: Setting, apiUrl: Setting }).optional(),
  webhook: z.strictObject({ url: Setting, secret: Setting }).optional(),
}) as z.ZodType<ChannelsConfig>;

export const Events = z.strictObject({
  url: Setting,
  secret: Setting,
  types: z.array(FeedEventType).optional(),
}) as z.ZodType<EventsConfig>;
