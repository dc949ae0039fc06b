// What an MCP server says, read leniently. The SDK's own `listTools` fails the whole list over one bad tool.
import type { CallToolResult, Client } from '@modelcontextprotocol/client';
import { AnyObject, canonicalJson, isJsonObject, type JsonObject } from '@recado/contracts';
import { z } from 'zod';
import { asObject } from '../tools/arguments.ts';

const LIST_MS = 10_000;
const MAX_PAGES = 100;

const Page = z.object({ tools: z.array(z.looseObject({})), nextCursor: z.string().nullish() });

export const ListedTool = z.object({
  name: z.string(),
  description: z.string().nullish(),
  inputSchema: AnyObject.nullish(),
  annotations: z.object({ readOnlyHint: z.boolean().nullish() }).nullish(),
});

export async function listTools(client: Client): Promise<JsonObject[]> {
  const tools: JsonObject[] = [];
  let cursor: string | undefined;
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const page = await client.request({ method: 'tools/list', params: { cursor } }, Page, {
      timeout: LIST_MS,
    });
    tools.push(...page.tools);
    if (!page.nextCursor) return tools;
    cursor = page.nextCursor;
  }
  throw new Error(`The list of tools has more than ${MAX_PAGES} pages`);
}

/** Text comes first, since a long result is shown to the model only in part. */
export function toResponse({ content, structuredContent, isError }: CallToolResult): JsonObject {
  const text = content.flatMap((item) => (item.type === 'text' ? item.text : [])).join('\n');
  const others = content.filter(({ type }) => type !== 'text');
  const rest = others.length > 0 && { content: others };
  if (isError) {
    const details = structuredContent !== undefined &&
      !repeats(text, structuredContent) && { details: structuredContent };
    return { error: text || 'The tool failed, and did not say why.', ...details, ...rest };
  }
  if (structuredContent === undefined) return { output: text, ...rest };
  return { ...(text && !repeats(text, structuredContent) && { text }), output: structuredContent, ...rest };
}

/** Most servers send the structure again as text: as JSON, or as the one value that it wraps. */
function repeats(text: string, structure: unknown): boolean {
  const values = isJsonObject(structure) ? Object.values(structure) : [structure];
  return (
    canonicalJson(asObject(text) ?? text) === canonicalJson(structure) ||
    (values.length === 1 && values[0] === text)
  );
}

/** The 2026 protocol revision has no `ping`. */
export const isAlive = (client: Client, timeout: number): Promise<boolean> =>
  (client.getProtocolEra() === 'modern' ? client.discover({ timeout }) : client.ping({ timeout })).then(
    () => true,
    () => false,
  );
