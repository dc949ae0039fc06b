// Which of Slack's events are messages for the app, and whose session each belongs to.
import { isBlank } from '@recado/text';
import { z } from 'zod';
import { type Incoming, partsWith } from '../accept.ts';

const SlackId = z.string().regex(/^\w{1,64}$/);
const Timestamp = z.string().regex(/^[\d.]{1,32}$/);

const Files = z.array(z.object({ name: z.string().nullish() })).nullish();

/** A forwarded message, or one whose link was pasted. Previews of other links do not fit. */
const Quoted = z
  .object({
    is_share: z.boolean().nullish(),
    is_msg_unfurl: z.boolean().nullish(),
    author_name: z.string().nullish(),
    text: z.string().nullish(),
    fallback: z.string().nullish(),
    files: Files,
  })
  .refine(({ is_share, is_msg_unfurl }) => is_share || is_msg_unfurl);

/** Edits, deletions, notices and whatever a bot posts do not fit. */
const Callback = z.object({
  type: z.literal('event_callback'),
  authorizations: z
    .array(z.object({ user_id: z.string().nullish(), is_bot: z.boolean().nullish() }))
    .nullish(),
  event: z.object({
    type: z.enum(['message', 'app_mention']),
    subtype: z.enum(['file_share', 'thread_broadcast', 'me_message']).nullish(),
    bot_id: z.null().optional(),
    user: SlackId,
    channel: SlackId,
    channel_type: z.string().nullish(),
    ts: Timestamp,
    thread_ts: Timestamp.nullish(),
    text: z.string().nullish(),
    files: Files,
    attachments: z.array(Quoted.optional().catch(undefined)).nullish(),
  }),
});

const MENTION_AT_START = /^\s*<@(\w+)(?:\|[^>]*)?>[\s,:]*/;

export interface Heard extends Incoming {
  /** False for a message in a thread that does not name the app: it counts only if the app is in the thread. */
  addressed: boolean;
}

export function heardIn(app: string, payload: unknown): Heard | undefined {
  const { event, authorizations } = Callback.safeParse(payload).data ?? {};
  const self = authorizations?.find(({ is_bot }) => is_bot)?.user_id;
  if (!event || event.user === self || event.user === 'USLACKBOT') return undefined;

  const { user, channel, ts, thread_ts } = event;
  const text = event.text ?? '';
  const direct = event.channel_type ? event.channel_type === 'im' : channel.startsWith('D');
  const addressed = direct || event.type === 'app_mention' || new RegExp(`<@${self}[|>]`).test(text);
  const [mention = '', mentioned] = MENTION_AT_START.exec(text) ?? [];
  if (!addressed && (!thread_ts || mentioned)) return undefined;

  const words =
    mentioned === self && !isBlank(text.slice(mention.length)) ? text.slice(mention.length) : text;
  const quoted = event.attachments?.filter((attachment) => attachment !== undefined) ?? [];
  const files = [event, ...quoted].flatMap(({ files }) => files ?? []).map(({ name }) => name ?? 'a file');
  const parts = partsWith([plainText(words), ...quoted.map(quotation)].filter(Boolean).join('\n\n'), files);
  if (parts.length === 0) return undefined;

  // Where others can read the reply, the channel stands in for the user, so nobody's own memory is in reach.
  const thread = thread_ts ?? (direct ? undefined : ts);
  return {
    ids: {
      app,
      user: `slack:${direct ? user : channel}`,
      session: thread ? `slack:${channel}:${thread}` : `slack:${channel}`,
    },
    id: ts,
    parts: direct ? parts : [{ text: `[From @${user}]\n` }, ...parts],
    destination: { channel: 'slack', address: { channel, thread } },
    addressed,
  };
}

function quotation({ author_name: author, text, fallback }: z.infer<typeof Quoted>): string {
  const lines = plainText(text || fallback || '').replace(/^(?=.)/gm, '> ');
  return `[Forwarded${author ? ` from ${author}` : ''}]\n${lines}`.trimEnd();
}

const ESCAPES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>' };

/** What the user typed, without Slack's escapes and brackets. */
function plainText(text: string): string {
  return text
    .replace(/<([^<>|]+)(?:\|([^<>]*))?>/g, (_, target: string, label?: string) => {
      if (/^[@#!]/.test(target))
        return label?.replace(/^(?![@#])/, sigilOf(target)) ?? target.replace('!', '@');
      return !label || target.endsWith(label) ? (label ?? target) : `${label} (${target})`;
    })
    .replace(/&(?:amp|lt|gt);/g, (entity) => ESCAPES[entity] ?? entity);
}

const sigilOf = (target: string): string => (target.startsWith('#') ? '#' : '@');
