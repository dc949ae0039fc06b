// What an app and a sub-agent both have: an instruction, models, tools and MCP servers.
import { Id, MAX_WAIT_DAYS } from '@recado/contracts';
import type { AppConfig } from '@recado/sdk';
import { z } from 'zod';
import { byKey, Code, distinct, orCode, Seconds, WebAddress, Words } from './values.ts';

const waitOptions = {
  approver: z.enum(['operator', 'user']).optional(),
  waitSeconds: z
    .number()
    .positive()
    .max(MAX_WAIT_DAYS * 86_400)
    .optional(),
};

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
  needsApproval: orCode<boolean>('boolean').optional(),
  approvalText: Code.optional(),
  deferred: z.boolean().optional(),
  ...waitOptions,
  run: Code,
});

const Strings = z.record(z.string(), z.string());
const mcpOptions = {
  includeTools: z.array(z.string()).optional(),
  needsApproval: z
    .union([z.boolean(), z.array(z.string())], 'must be true, false or a list of tools')
    .optional(),
  ...waitOptions,
  timeoutSeconds: Seconds.optional(),
};
const StdioServer = z.strictObject({
  type: z.literal('stdio').optional(),
  command: z.string('is needed, unless the server has a url').min(1),
  args: z.array(z.string()).optional(),
  env: Strings.optional(),
  cwd: z.string().optional(),
  ...mcpOptions,
});
const HttpServer = z.strictObject({
  type: z.literal('http', 'must be "http", which is streamable HTTP').optional(),
  url: WebAddress,
  headers: Strings.optional(),
  ...mcpOptions,
});

const McpServer = byKey('url', HttpServer, StdioServer);

const AiSdkModel = z.object({
  specificationVersion: z.enum(['v2', 'v3', 'v4']),
  provider: z.string(),
  modelId: z.string(),
  doStream: z.function(),
});

/** A model object is validated but not copied, since its methods need the original `this`. */
export const Model = z
  .custom<NonNullable<AppConfig['model']>>(
    (model) => Words.safeParse(model).success || AiSdkModel.safeParse(model).success,
    'must be a name, or a language model of AI SDK 5, 6 or 7',
  )
  .refine((model) => model !== 'openai/' && model !== 'anthropic/', 'must name a model after the "/"');

const Generation = z.strictObject({
  temperature: z.number().min(0).max(2).optional(),
  maxOutputTokens: z.int().min(1).optional(),
  thinking: z.enum(['none', 'low', 'medium', 'high']).optional(),
  providerOptions: z
    .record(
      z.string(),
      z.record(z.string(), z.unknown(), "must be a provider's options, as in { openai: { ... } }"),
    )
    .optional(),
});

export const Agent = z.strictObject({
  instruction: orCode<string>('string'),
  model: Model.optional(),
  fallbackModel: Model.optional(),
  generation: Generation.optional(),
  tools: z
    .array(Tool)
    .refine(...distinct<z.infer<typeof Tool>>('name'))
    .optional(),
  mcpServers: z.record(Id, McpServer).optional(),
  maxSteps: z.int().min(1).max(1_000).optional(),
});
