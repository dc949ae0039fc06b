import { z } from 'zod';

export const Embedding = z.strictObject({
  model: z.string().min(1).optional(),
  dimensions: z.int().min(1).max(4_000).optional(),
  minSimilarity: z.number().min(0).lt(1).optional(),
  reranker: z
    .string()
    .regex(/^local\/./, 'must be local/ORG/NAME or local/./FOLDER')
    .optional(),
});
