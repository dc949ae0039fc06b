// Every process loads the config, so only the shape of a channel's settings is checked here. Ingest checks the values.
import { FeedEventType, isJsonObject } from '@recado/contracts';
import type { Channel, ChannelsConfig, EventsConfig } from '@recado/sdk';
import { BuiltInSettings, isBuiltIn } from '@recado/sdk/channels/settings';
import { z } from 'zod';
import { Code } from './values.ts';

/** A channel's name begins the ids of its users and sessions. */
const NAME = /^[a-z][a-z\d_-]{0,31}$/;
/** The ids of the widget's visitors begin with this. */
const RESERVED = 'visitor';

const Positive = z.number().positive();

const OwnChannel = z.strictObject({
  title: z.string().optional(),
  receive: Code.optional(),
  handshake: Code.optional(),
  poll: Code.optional(),
  listen: Code.optional(),
  download: Code.optional(),
  readQuoted: Code.optional(),
  lookUp: Code.optional(),
  senderRates: z.strictObject({ perMinute: Positive, perHour: Positive }).optional(),
  maxChars: z.int().min(20).optional(),
  markdown: z.boolean().optional(),
  buttons: z.boolean().optional(),
  render: Code.optional(),
  send: Code,
  sendFile: Code.optional(),
  afterReply: Code.optional(),
  addressOf: Code.optional(),
  limits: Code.optional(),
  replyWindow: z
    .strictObject({
      hours: Positive,
      template: z.strictObject({ name: z.string(), language: z.string() }).optional(),
    })
    .optional(),
  helpDesk: z
    .strictObject({
      readStatus: Code,
      setStatus: Code,
      addNote: Code,
      logsHandoffs: z.boolean().optional(),
    })
    .optional(),
  account: z.string().optional(),
  check: Code.optional(),
} satisfies Record<keyof Channel, z.ZodType>);

interface Fault {
  path: PropertyKey[];
  message: string;
}

const faultsOfShape = (settings: z.ZodType, given: unknown): Fault[] =>
  (settings.safeParse(given).error?.issues ?? []).filter(
    (issue) =>
      issue.code === 'unrecognized_keys' || (issue.code === 'invalid_type' && issue.expected === 'object'),
  );

/** Only ingest reads a getter, which may need secrets, as those of `chatSdk` do. */
const withoutGetters = (channel: object): object =>
  Object.fromEntries(
    Object.entries(Object.getOwnPropertyDescriptors(channel)).map(([key, { value }]) => [key, value]),
  );

function faultsOf(name: string, given: unknown): Fault[] {
  const whole = (message: string): Fault[] => [{ path: [], message }];
  const fields = isJsonObject(given) ? withoutGetters(given) : {};
  const isOwn = Object.values(fields).some((value) => typeof value === 'function');
  if (isBuiltIn(name))
    return isOwn
      ? whole('is the name of a built-in channel, so a channel of your own needs another')
      : faultsOfShape(BuiltInSettings.shape[name], given);
  if (!isOwn)
    return whole(
      `must be made by defineChannel or chatSdk, or be one of: ${Object.keys(BuiltInSettings.shape).join(', ')}`,
    );
  if (!NAME.test(name) || name === RESERVED)
    return whole(`needs a name of up to 32 small letters, digits, "-" or "_", other than "${RESERVED}"`);
  return OwnChannel.safeParse(fields).error?.issues ?? [];
}

/** A channel of the app's own stays the same object, by which ingest knows that it has not changed. */
export const Channels = z.record(z.string(), z.unknown()).superRefine((channels, context) => {
  for (const [name, given] of Object.entries(channels))
    for (const { path, message } of given === undefined ? [] : faultsOf(name, given))
      context.addIssue({ code: 'custom', path: [name, ...path], message });
}) as z.ZodType<ChannelsConfig>;

export const Events = z
  .looseObject({ types: z.array(FeedEventType).optional() })
  .superRefine(({ types: _types, ...receiver }, context) => {
    for (const { path, message } of faultsOfShape(BuiltInSettings.shape.webhook, receiver))
      context.addIssue({ code: 'custom', path, message });
  }) as z.ZodType<unknown> as z.ZodType<EventsConfig>;
