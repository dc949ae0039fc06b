// The files of a reply. Ingest stores the bytes, and everything else refers to them by their `url`.
import { z } from 'zod';

export const MAX_FILE_MIB = 16;
export const MAX_FILES_PER_REPLY = 10;

export const NewFile = z.object({
  mimeType: z
    .string()
    .transform((type) => type.replace(/;.*/s, '').trim().toLowerCase().replace('image/jpg', 'image/jpeg'))
    .pipe(z.string().regex(/^[\w.+-]{1,127}\/[\w.+-]{1,127}$/, 'must be a type such as application/pdf')),
  data: z
    .string()
    .min(1, 'must not be empty')
    .max(Math.ceil((MAX_FILE_MIB * 2 ** 20) / 3) * 4, `must have at most ${MAX_FILE_MIB} MiB`)
    .refine((data) => !/[^\w+/=-]/.test(data), 'must be base64'),
  name: z
    .string()
    .max(240)
    .regex(/^[^\p{Cc}\p{Cs}\p{Bidi_Control}]+$/u, 'must be one line of text')
    .optional(),
});
export type NewFile = z.infer<typeof NewFile>;

export const NewFiles = z.array(NewFile).max(MAX_FILES_PER_REPLY);

export const Attachment = z.object({
  mimeType: z.string(),
  name: z.string().optional(),
  url: z.string().describe('A path that the same key or token opens'),
});
export type Attachment = z.infer<typeof Attachment>;
