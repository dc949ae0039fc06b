import { Id, LANGUAGES, WIDGET_WORDS } from '@recado/contracts';
import type { AppConfig, Config } from '@recado/sdk';
import { isTimeZone } from '@recado/text';
import { z } from 'zod';
import { Agent, Model } from './agent.ts';
import { Browser } from './browser.ts';
import { Channels, Events } from './channels.ts';
import { Code, distinct, MAX_SECONDS, Seconds, Words } from './values.ts';

/** Node's `fetch` gives up on a silent server after this long. */
const MAX_SILENCE_SECONDS = 300;

const Price = z.number().min(0);
const Document = z.strictObject({ id: Id, title: z.string().optional(), text: Words });

/** WhatsApp's limit for a button. */
const Label = Words.refine(
  (label) => label.length <= 20 && !label.includes('\n'),
  'must be one line of up to 20 characters',
);

const App = Agent.extend({
  hooks: z
    .strictObject({ beforeTurn: Code, beforeTrigger: Code, beforeTool: Code, beforeReply: Code })
    .partial()
    .optional(),
  language: z.enum(LANGUAGES).optional(),
  words: z
    .strictObject({
      approve: Label,
      refuse: Label,
      options: Label,
      optedOut: Words,
      optedIn: Words,
      widget: z.partialRecord(z.enum(WIDGET_WORDS), Words),
    })
    .partial()
    .refine(({ approve, refuse }) => !approve || approve !== refuse, 'approve and refuse must differ')
    .optional(),
  bursts: z.enum(['queue', 'merge']).optional(),
  timeZone: z.string().refine(isTimeZone, 'must be an IANA name, such as "America/Sao_Paulo"').optional(),
  subAgents: z.record(z.string(), Agent.extend({ description: Words })).optional(),
  prices: z
    .record(
      z.string(),
      z.strictObject({
        input: Price,
        cachedInput: Price.optional(),
        output: Price,
        audioMinute: Price.optional(),
      }),
    )
    .optional(),
  budget: z.strictObject({ monthly: z.number().positive(), reply: Words.optional() }).optional(),
  modelTimeoutSeconds: z.number().positive().max(MAX_SILENCE_SECONDS).optional(),
  apiKeys: z.array(z.string().optional()).optional(),
  browser: Browser.optional(),
  patienceSeconds: z.number().min(0).max(MAX_SECONDS).optional(),
  delayReply: Words.optional(),
  fallbackReply: Words.optional(),
  handoff: z
    .union([
      z.boolean(),
      z.strictObject({ available: Code.optional(), returnAfterSeconds: Seconds.optional() }),
    ])
    .optional(),
  handoffReply: Words.optional(),
  memory: z.boolean().optional(),
  profile: z
    .union([z.boolean(), z.strictObject({ model: Model.optional(), instruction: Words.optional() })])
    .optional(),
  summaries: z.union([z.boolean(), z.strictObject({ model: Model.optional() })]).optional(),
  transcription: z
    .strictObject({
      model: Words.refine((model) => !model.endsWith('/'), 'must name a model after the "/"'),
      language: z
        .string()
        .regex(/^[a-z]{2,3}$/, 'must be a code such as "pt"')
        .optional(),
    })
    .optional(),
  faq: z.boolean().optional(),
  knowledge: z
    .array(Document)
    .refine(...distinct<z.infer<typeof Document>>('id'))
    .optional(),
  knowledgeFiles: z.array(Words).optional(),
  idleSeconds: Seconds.optional(),
  retentionDays: z.number().positive().max(36_500).optional(),
  historyTokens: z.int().min(1).max(10_000_000).optional(),
  channels: Channels.optional(),
  events: Events.optional(),
});

const NOT_IN_TEMPLATES =
  'is only for an app of the config. Use the API or the dashboard for an app of a template';

/** What a template's function must return. */
export const TemplatedApp: z.ZodType<AppConfig> = App.extend({
  apiKeys: z.undefined(NOT_IN_TEMPLATES).optional(),
  knowledgeFiles: z.undefined(NOT_IN_TEMPLATES).optional(),
});

const Template = z.strictObject({
  settings: z.custom<z.ZodType>(
    (schema) => (schema as Partial<z.ZodType> | undefined)?._zod !== undefined,
    'must be a schema of zod 4, as in z.object({ name: z.string() })',
  ),
  app: Code,
});

const Embedding = z.strictObject({
  model: z.string().min(1).optional(),
  dimensions: z.int().min(1).max(4_000).optional(),
  minSimilarity: z.number().min(0).lt(1).optional(),
  reranker: z
    .string()
    .regex(/^local\/./, 'must be local/ORG/NAME or local/./FOLDER')
    .optional(),
});

export const ConfigSchema: z.ZodType<Config> = z
  .strictObject({
    apps: z.record(Id, App).optional(),
    templates: z.record(Id, Template).optional(),
    embedding: Embedding.optional(),
  })
  .refine(({ apps, templates }) => apps ?? templates, {
    path: ['apps'],
    error: 'is needed, unless there are templates',
  })
  .transform(({ apps = {}, ...rest }) => ({ apps, ...rest }));
