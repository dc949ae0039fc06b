// Which of Slack's events are messages for the app, and whose session each belongs to.
import type { IncomingMessage } from '@recado/sdk';
import { isBlank } from '@recado/text';
import { z } from 'zod';
import { withEntities } from '../../text/markdown.ts';
import { isEmpty, unknownKind } from '../../text/message.ts';
import { Flag, optional, type Parsed, Text } from '../fields.ts';
import { Body, readBody } from './content.ts';
import { parentSource } from './threads.ts';

const SlackId = z.string().regex(/^\w{1,64}$/);
const Timestamp = z.string().regex(/^[\d.]{1,32}$/);

export const Profile = z.object({ real_name: z.string().nullish(), phone: z.string().nullish() });

/** The subtypes of a message that a person wrote, and of those that need no answer. */
const WRITTEN = /^(?:file_share|thread_broadcast|me_message)$/;
const NOTICE =
  /^(?:(?:channel|group|bot)_\w+|message_(?:deleted|replied)|(?:un)?pinned_item|tombstone|ekm_access_denied|reminder_add|huddle_thread|assistant_app_thread)$/;

const Message = Body.extend({
  user: SlackId,
  user_profile: optional(Profile),
  ts: Timestamp,
  thread_ts: Timestamp.nullish(),
});

const Kind = z.looseObject({ subtype: Text, bot_id: Text });

const Callback = z.object({
  type: z.literal('event_callback'),
  authorizations: optional(z.array(z.object({ user_id: Text, is_bot: Flag }))),
  event: Kind.extend({
    type: z.enum(['message', 'app_mention']),
    channel: SlackId,
    channel_type: Text,
    ts: Timestamp,
    /** In an edit: the message as it is now. */
    message: optional(Kind),
  }),
});

const Unread = z.object({ type: Text, event: optional(z.object({ type: Text })) }).catch({});

const Tap = z.object({
  type: z.literal('block_actions'),
  user: z.object({ id: SlackId }),
  channel: z.object({ id: SlackId }),
  message: z.object({ thread_ts: Timestamp.nullish() }),
  actions: z.tuple([z.object({ action_id: z.string(), value: z.string(), action_ts: Timestamp })]),
});

const MENTION_AT_START = /^\s*<@(\w+)(?:\|[^>]*)?>[\s,:]*/;

export type ChatAddress = { channel: string; thread?: string };

export interface Inbound extends IncomingMessage<ChatAddress> {
  /** False for a message in a thread that does not name the app: it counts only if the app is in the thread. */
  addressed: boolean;
}

const isDirect = (channel: string): boolean => channel.startsWith('D');

/** A tap on a button is treated as a message to the app, with the button's label as its text. */
export function parseInbound(payload: unknown): Parsed<Inbound> {
  const tap = Tap.safeParse(payload).data;
  if (!tap) return messageIn(payload);
  const [{ action_id, value, action_ts: ts }] = tap.actions;
  const event = {
    ...tap.message,
    type: 'app_mention',
    user: tap.user.id,
    channel: tap.channel.id,
    ts,
    text: withEntities(value),
  };
  const { inbound } = messageIn({ type: 'event_callback', event });
  return { inbound: inbound && { ...inbound, quotedSource: undefined, button: action_id } };
}

function messageIn(payload: unknown): Parsed<Inbound> {
  const { event, authorizations } = Callback.safeParse(payload).data ?? {};
  if (!event) {
    const unread = Unread.parse(payload);
    return unread.type === 'url_verification'
      ? {}
      : { unknown: unread.event?.type || unread.type || 'malformed' };
  }
  const isEdit = event.subtype === 'message_changed';
  const written = (isEdit && event.message) || event;
  const { subtype, bot_id: bot } = written;
  if (bot || NOTICE.test(subtype ?? '')) return {};
  const message = Message.safeParse(written).data;
  if (!message || (subtype && !WRITTEN.test(subtype))) return { unknown: subtype || 'malformed' };
  const self = authorizations?.find(({ is_bot }) => is_bot)?.user_id;
  if (message.user === self || message.user === 'USLACKBOT') return {};

  const { channel } = event;
  const { user, ts, text = '' } = message;
  // A message that has replies names itself as its thread.
  const parent = message.thread_ts === ts ? undefined : (message.thread_ts ?? undefined);
  const direct = event.channel_type ? event.channel_type === 'im' : isDirect(channel);
  const addressed = direct || event.type === 'app_mention' || new RegExp(`<@${self}[|>]`).test(text);
  const [mention = '', mentioned] = MENTION_AT_START.exec(text) ?? [];
  if (!addressed && !isEdit && (!parent || mentioned)) return {};

  const words =
    mentioned === self && !isBlank(text.slice(mention.length)) ? text.slice(mention.length) : text;
  const content = readBody({ ...message, text: words });
  const unknown = isEmpty(content) && !isEdit ? (message.blocks?.[0]?.type ?? '') || 'empty' : undefined;

  const thread = parent ?? (direct ? undefined : ts);
  const inbound: Inbound = {
    from: { id: user, name: direct ? message.user_profile?.real_name : `@${user}` },
    group: direct ? undefined : channel,
    chat: thread ? `${channel}:${thread}` : channel,
    id: ts,
    ...(unknown ? { text: '', descriptions: [unknownKind(unknown)] } : content),
    // An edit that adds the app's name also comes as a mention, which is what gets answered.
    ...(isEdit
      ? { id: `edit-${event.ts}`, originalId: ts, edit: { countsAlone: false } }
      : { quotedSource: parent && parentSource(channel, parent) }),
    address: { channel, thread },
    addressed,
  };
  return { inbound, unknown };
}
