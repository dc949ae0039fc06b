import { z } from 'zod';

/** The question of a query that needs none, or the answer of one that only acts. */
export const Nothing = z.object({});
