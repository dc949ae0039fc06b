// What the pages' routes share in reading a query or a body.
import { Count } from '@recado/contracts';
import { isBlank } from '@recado/text';
import { z } from 'zod';

/** A whole number in a query, where it comes as text. */
export const Whole = z.coerce.number().pipe(Count);

export const words = (maxChars: number): z.ZodType<string> =>
  z
    .string()
    .max(maxChars)
    .refine((text) => !isBlank(text), 'must not be blank');
