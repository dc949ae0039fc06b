// The messages that the Cloud API takes, with their limits.
import { z } from 'zod';

const upTo = (chars: number): z.ZodString =>
  z
    .string()
    .max(chars)
    .refine((text) => text.trim() !== '' && text.isWellFormed());
const areDistinct = (values: string[]): boolean => new Set(values).size === values.length;

const Buttons = z
  .array(z.object({ type: z.literal('reply'), reply: z.object({ id: upTo(256), title: upTo(20) }) }))
  .min(1)
  .max(3)
  .refine(
    (all) =>
      areDistinct(all.map(({ reply }) => reply.id)) && areDistinct(all.map(({ reply }) => reply.title)),
  );

const Sections = z
  .array(
    z.object({
      rows: z.array(z.object({ id: upTo(200), title: upTo(24), description: upTo(72).optional() })).min(1),
    }),
  )
  .refine((all) => all.flatMap(({ rows }) => rows).length <= 10);

const body = z.object({ text: upTo(1_024) });

export const media = z.object({ id: z.string() });

/** By the type of message, the types of file that it takes, and their limit in MB. */
export const MEDIA: Record<string, [RegExp, number]> = {
  image: [/^image\/(jpeg|png)$/, 5],
  audio: [/^audio\/(aac|amr|mpeg|mp4|ogg)$/, 16],
  video: [/^video\/(mp4|3gpp)$/, 16],
  document: [/^(text\/plain|application\/(pdf|msword|vnd\.(ms-|openxml).*))$/, 100],
};

const Parameters = z.array(z.object({ type: z.literal('text'), text: z.string() }));

export const Outgoing = z.intersection(
  z.object({
    messaging_product: z.literal('whatsapp'),
    recipient_type: z.enum(['individual', 'group']).optional(),
    to: z.string().optional(),
    recipient: z.string().optional(),
    biz_opaque_callback_data: upTo(512).optional(),
  }),
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('text'), text: z.object({ body: upTo(4_096) }) }),
    z.object({
      type: z.literal('interactive'),
      interactive: z.discriminatedUnion('type', [
        z.object({ type: z.literal('button'), body, action: z.object({ buttons: Buttons }) }),
        z.object({
          type: z.literal('list'),
          body,
          action: z.object({ button: upTo(20), sections: Sections }),
        }),
      ]),
    }),
    z.object({
      type: z.literal('template'),
      template: z.object({
        name: z.string(),
        language: z.object({ code: z.string() }),
        components: z.array(z.object({ type: z.literal('body'), parameters: Parameters })).optional(),
      }),
    }),
    z.object({ type: z.literal('image'), image: media }),
    z.object({ type: z.literal('audio'), audio: media }),
    z.object({ type: z.literal('video'), video: media }),
    z.object({ type: z.literal('document'), document: media.extend({ filename: upTo(240) }) }),
  ]),
);
