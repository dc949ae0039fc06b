// What an MCP server says, read leniently. The SDK's own `listTools` fails the whole list over one bad tool.
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { AnyObject, type JsonObject } from '@recado/contracts';
import { z } from 'zod';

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
export function responseOf({ content, structuredContent, isError }: CallToolResult): JsonObject {
  const text = content.flatMap((item) => (item.type === 'text' ? item.text : [])).join('\n');
  if (isError) return { error: text || 'The tool failed, and did not say why.' };
  const others = content.filter(({ type }) => type !== 'text');
  return { output: structuredContent ?? text, ...(others.length > 0 && { content: others }) };
}
