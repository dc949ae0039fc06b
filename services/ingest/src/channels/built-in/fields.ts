// Schemas for the fields of a channel's payloads.
import { z } from 'zod';

/** A field that is malformed counts as absent, so that it does not cost the rest of its message. */
export const optional = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);

export const Text = optional(z.string());
export const Flag = optional(z.boolean());

/** What a channel's parser made of a payload. It has neither field for what is known to need no answer, such as a reaction. */
export interface Parsed<Inbound> {
  inbound?: Inbound;
  /** The channel's name for a kind that could not be read. */
  unknown?: string;
}
