// What one Telegram message holds: words, files, and things that are spelled out.
import type { IncomingFile } from '@recado/sdk';
import { z } from 'zod';
import { type Content, lines, location, mention, present, quotation } from '../../text/message.ts';
import { optional, Text } from '../fields.ts';
import { allBlocks, isQuotation, richWords } from './rich.ts';

export const Name = z.object({ first_name: Text, last_name: Text });

const File = optional(z.object({ file_id: z.string(), mime_type: Text, file_name: Text }));
const Labelled = z.object({ text: z.string(), completion_date: optional(z.number()) });

/** Offsets count UTF-16 units, as JavaScript's strings do. */
const Entities = optional(z.array(z.object({ type: Text, offset: z.int(), length: z.int(), url: Text })));

/** A message has these fields, and so has a block of formatted text. */
const Media = z.object({
  photo: optional(z.array(File)),
  live_photo: optional(z.object({ photo: z.array(File) })),
  voice: File,
  voice_note: File,
  audio: File,
  video: File,
  video_note: File,
  animation: File,
  document: File,
  location: optional(z.object({ latitude: z.number(), longitude: z.number() })),
  venue: optional(z.object({ title: Text, address: Text })),
});
type Media = z.infer<typeof Media>;

export const Body = Media.extend({
  text: Text,
  entities: Entities,
  caption: Text,
  caption_entities: Entities,
  rich_message: optional(z.object({ blocks: z.array(z.unknown()) })),
  sticker: optional(z.object({ emoji: Text })),
  contact: optional(Name.extend({ phone_number: z.string(), user_id: optional(z.int()) })),
  poll: optional(z.object({ question: z.string(), options: optional(z.array(Labelled)) })),
  checklist: optional(z.object({ title: z.string(), tasks: z.array(Labelled) })),
  dice: optional(z.object({ emoji: z.string(), value: z.int() })),
});
export type Body = z.infer<typeof Body>;

export const fullName = ({ first_name, last_name }: z.infer<typeof Name>): string =>
  present(first_name, last_name).join(' ');

export function readBody(body: Body): Content {
  const { sticker, contact, poll, checklist, dice } = body;
  const blocks = body.rich_message?.blocks ?? [];
  const media = [body, ...allBlocks(blocks).map((block) => Media.parse(block))];
  const tasks = checklist?.tasks.map(({ text, completion_date: done }) => `${done ? '☑' : '☐'} ${text}`);
  return {
    text:
      richWords(blocks) ||
      applyEntities(body.text ?? body.caption ?? '', body.entities ?? body.caption_entities),
    descriptions: present(
      sticker && mention('A sticker', sticker.emoji),
      ...media.map(({ location: point, venue }) => point && location(point, venue?.title, venue?.address)),
      contact && mention('A contact', fullName(contact), contact.phone_number),
      poll && mention('A poll', poll.question, ...(poll.options ?? []).map(({ text }) => text)),
      checklist && quotation('A checklist', lines(checklist.title, ...(tasks ?? []))),
      dice && mention('A throw of dice', dice.emoji, String(dice.value)),
    ),
    attachments: media.flatMap(listAttachments),
  };
}

/** Only the entities have the address of a link with a label, and say which lines are quoted. */
function applyEntities(text: string, entities: z.infer<typeof Entities> = []): string {
  const additions = entities.flatMap(({ type, offset, length, url }) => {
    if (url) return { at: offset + length, added: ` (${url})` };
    if (!isQuotation(type)) return [];
    const lineStarts = [...text.slice(offset, offset + length).matchAll(/^(?=.)/gm)];
    return lineStarts.map(({ index }) => ({ at: offset + index, added: '> ' }));
  });
  // The last goes in first, so that the other offsets stay true.
  return additions
    .sort((a, b) => b.at - a.at)
    .reduce((words, { at, added }) => words.slice(0, at) + added + words.slice(at), text);
}

/** Telegram may give no MIME type for the files that it encodes itself. */
const TYPES: Record<string, string> = { photo: 'image/jpeg', voice: 'audio/ogg', video_note: 'video/mp4' };

function listAttachments(media: Media): IncomingFile[] {
  const { audio, video, video_note } = media;
  const files = {
    // A photo comes in several sizes, the largest last.
    photo: (media.photo ?? media.live_photo?.photo)?.at(-1),
    voice: media.voice ?? media.voice_note,
    audio,
    video,
    video_note,
    // An animation may come under both names.
    document: media.document ?? media.animation,
  };
  return Object.entries(files).flatMap(([kind, file]) =>
    file ? { kind, name: file.file_name, mimeType: file.mime_type ?? TYPES[kind], source: file.file_id } : [],
  );
}
