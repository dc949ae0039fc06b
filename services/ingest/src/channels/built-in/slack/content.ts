// What one Slack message holds: words, tables, files, and the messages that it forwards.

import { isJsonObject } from '@recado/contracts';
import type { IncomingFile } from '@recado/sdk';
import { z } from 'zod';
import { type Content, forwarded, lines, present, quotation } from '../../text/message.ts';
import { Flag, optional, Text } from '../fields.ts';

const MAX_DEPTH = 16;

export const File = z.object({
  id: Text,
  name: Text,
  mimetype: Text,
  subtype: Text,
  is_external: Flag,
  url_private: Text,
  url_private_download: Text,
});

const Block = z.looseObject({ type: Text, rows: optional(z.array(z.array(z.unknown()))) });

const Written = z.object({ text: Text, blocks: optional(z.array(Block)), files: optional(z.array(File)) });

/** A pasted table, an app's card, a forwarded message or one whose link was pasted, or the preview of another link. */
const Attached = Written.extend({
  is_share: Flag,
  is_msg_unfurl: Flag,
  from_url: Text,
  app_unfurl_url: Text,
  author_name: Text,
  title: Text,
  fallback: Text,
});

export const Body = Written.extend({ attachments: optional(z.array(Attached)) });
export type Body = z.infer<typeof Body>;

/** What `download` is given for a file whose address must be asked for. */
export const FILE_ID_PREFIX = 'id:';

export function readBody(body: Body): Content {
  const { attachments = [] } = body;
  const shared = attachments
    .filter(({ is_share, is_msg_unfurl }) => is_share || is_msg_unfurl)
    .map((one) => forwarded(readBody({ ...one, text: one.text || one.fallback }), one.author_name));
  const pasted = attachments.filter(
    (one) => !(one.is_share || one.is_msg_unfurl || one.from_url || one.app_unfurl_url),
  );
  // `text` has the words of the message's other blocks, but never those of a table.
  const blocks = [
    ...(body.blocks ?? []).filter(({ rows }) => rows || !body.text),
    ...pasted.flatMap(({ blocks = [] }) => blocks.filter(({ rows }) => rows)),
  ];
  return {
    text: lines(plainText(body.text ?? ''), ...blocks.map(blockWords)),
    descriptions: present(...shared.flatMap(({ descriptions }) => descriptions), ...pasted.map(describeCard)),
    attachments: [
      ...(body.files ?? []).map(toAttachment),
      ...shared.flatMap(({ attachments }) => attachments),
    ],
  };
}

/** An app's attachment, such as an alert's. Its words are not the writer's own. */
function describeCard({ title, text, blocks = [], fallback }: z.infer<typeof Attached>): string | undefined {
  if (blocks.some(({ rows }) => rows)) return undefined;
  const words = lines(plainText(lines(title, text)), ...blocks.map(blockWords)) || plainText(fallback ?? '');
  return words && quotation('Attached', words);
}

const blockWords = (block: z.infer<typeof Block>): string =>
  block.rows
    ? lines(
        ...block.rows.map(
          (row) => `| ${row.map((cell) => wordsIn(cell).replace(/\s+/g, ' ').trim()).join(' | ')} |`,
        ),
      )
    : wordsIn(block);

/** Read by the fields that Slack's elements share, so that a kind that it adds later keeps its words. */
function wordsIn(node: unknown, depth = 0): string {
  if (typeof node === 'string' || typeof node === 'number') return String(node);
  if (!isJsonObject(node) || depth > MAX_DEPTH) return '';
  const inner = (value: unknown): string => wordsIn(value, depth + 1);
  if (Array.isArray(node.elements))
    return node.elements
      .map(inner)
      .join(/^rich_text_(section|quote|preformatted)$/.test(inner(node.type)) ? '' : '\n');
  const text = inner(node.text ?? node.value ?? node.fallback);
  const url = inner(node.url);
  if (url) return text && text !== url ? `${text} (${url})` : url;
  const user = inner(node.user_id ?? node.usergroup_id ?? node.range);
  const channel = inner(node.channel_id);
  const emoji = inner(node.name);
  return text || present(user && `@${user}`, channel && `#${channel}`, emoji && `:${emoji}:`).join('');
}

/** In a channel that is shared with another organisation, an event's file has only an id. */
export function toAttachment(file: z.infer<typeof File>): IncomingFile {
  const { id, name, mimetype, subtype } = file;
  const source = file.url_private_download ?? file.url_private ?? (id && FILE_ID_PREFIX + id);
  return {
    name,
    // Slack can call a voice clip a video.
    mimeType: subtype === 'slack_audio' ? mimetype?.replace(/^video/, 'audio') : mimetype,
    source: file.is_external ? undefined : source,
  };
}

const ESCAPES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>' };

/** What the user typed, without Slack's escapes and brackets. */
function plainText(text: string): string {
  return text
    .replace(/<([^<>|]+)(?:\|([^<>]*))?>/g, (_, target: string, label?: string) => {
      if (/^[@#!]/.test(target))
        return label?.replace(/^(?![@#])/, sigil(target)) ?? target.replace('!', '@');
      return !label || target.endsWith(label) ? (label ?? target) : `${label} (${target})`;
    })
    .replace(/&(?:amp|lt|gt);/g, (entity) => ESCAPES[entity] ?? entity);
}

const sigil = (target: string): string => (target.startsWith('#') ? '#' : '@');
