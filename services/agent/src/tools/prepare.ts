import type { JsonObject } from '@recado/contracts';
import type { Tool } from '@recado/sdk';
import { DAY_MS, messageOf } from '@recado/text';
import { z } from 'zod';
import { normalizeArguments } from './arguments.ts';
import { type CompiledSchema, compileJsonSchema } from './json-schema.ts';
import { portableParameters } from './parameter-names.ts';
import type { PreparedTool } from './types.ts';
import { compileZod } from './zod-schema.ts';

const TOOL_NAME = /^[A-Za-z_][\w.:-]{0,127}$/;
const DEFAULT_TIMEOUT_SECONDS = 60;

/** Throws if a provider would refuse the tool, since that would fail every request of its app. */
export async function prepareTool<Args>(tool: Tool<Args>): Promise<PreparedTool> {
  try {
    const { jsonSchema, validate } = await compile(tool.parameters ?? z.object({}));
    const { $schema: _dialect, ...own } = jsonSchema;
    checkDeclaration(tool.name, own);
    const { parameters, withOwnNames, withOfferedNames } = portableParameters(own);
    return {
      name: tool.name,
      description: tool.description,
      parameters,
      idempotent: tool.idempotent ?? false,
      timeoutMs: (tool.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000,
      needsApproval: (tool.needsApproval ?? false) as PreparedTool['needsApproval'],
      approvalText: tool.approvalText as PreparedTool['approvalText'],
      approver: tool.approver ?? 'operator',
      deferred: tool.deferred ?? false,
      waitMs: tool.waitSeconds ? Math.ceil(tool.waitSeconds * 1000) : DAY_MS,
      async parse(given, timeZone = 'UTC') {
        // A copy, so that defaults and the tool itself leave the logged call as it was.
        const result = await validate(
          withOwnNames(normalizeArguments(structuredClone(given), parameters)),
          timeZone,
        );
        if ('value' in result) return result.value;
        throw new Error(`Invalid arguments. ${result.faults.map(withOfferedNames).join('; ')}`);
      },
      run: (args, context) => tool.run(args as Args, context),
    };
  } catch (error) {
    throw new Error(`tool ${tool.name}: ${messageOf(error)}`);
  }
}

function checkDeclaration(name: string, { type }: JsonObject): void {
  if (!TOOL_NAME.test(name))
    throw new Error('a name has up to 128 of A-Z a-z 0-9 _ . : - and starts with a letter or _');
  if (type !== 'object') throw new Error('parameters must describe an object');
}

async function compile(parameters: object): Promise<CompiledSchema> {
  if ('_zod' in parameters) return compileZod(parameters as z.ZodType);
  if ('~standard' in parameters) throw new Error('parameters must be a schema of zod 4, or a JSON Schema');
  return compileJsonSchema({ type: 'object', ...parameters });
}
