import { Id } from '@recado/contracts';
import type { Config } from '@recado/sdk';
import { isBlank } from '@recado/text';
import { z } from 'zod';
import { Embedding } from './embedding.ts';

/** The longest wait that a timer can hold is about 24 days. */
const MAX_SECONDS = 20 * 24 * 3_600;

const Words = z.string().refine((text) => !isBlank(text), 'must not be blank');
const Seconds = z.number().positive().max(MAX_SECONDS);

const distinct = <Item>(name: keyof Item & string): [(items: Item[]) => boolean, string] => [
  (items) => new Set(items.map((item) => item[name])).size === items.length,
  `two entries have the same ${name}`,
];

const Tool = z.strictObject({
  name: z.string(),
  description: z.string(),
  parameters: z
    .custom<Record<string, unknown>>(
      (value) => typeof value === 'object' && value !== null,
      'must be a schema',
    )
    .optional(),
  idempotent: z.boolean().optional(),
  timeoutSeconds: Seconds.optional(),
  run: z.custom<() => unknown>((value) => typeof value === 'function', 'must be a function'),
});

const Document = z.strictObject({ id: Id, title: z.string().optional(), text: Words });

const App = z.strictObject({
  instruction: z.string(),
  model: Words.optional(),
  fallbackReply: Words.optional(),
  tools: z
    .array(Tool)
    .refine(...distinct<z.infer<typeof Tool>>('name'))
    .optional(),
  handoff: z.boolean().optional(),
  handoffReply: Words.optional(),
  memory: z.boolean().optional(),
  faq: z.boolean().optional(),
  knowledge: z
    .array(Document)
    .refine(...distinct<z.infer<typeof Document>>('id'))
    .optional(),
  idleSeconds: Seconds.optional(),
  retentionDays: z.number().positive().max(36_500).optional(),
  maxSteps: z.int().min(1).max(1_000).optional(),
  historyTokens: z.int().min(1).max(10_000_000).optional(),
});

export const ConfigSchema: z.ZodType<Config> = z.strictObject({
  apps: z.record(Id, App),
  embedding: Embedding.optional(),
});
