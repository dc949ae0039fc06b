import {
  type CallToolResult,
  createMcpHandler,
  type McpHttpHandler,
  McpServer,
} from '@modelcontextprotocol/server';
import { type JsonObject, keyOf, type SessionIds, type UserIds } from '@recado/contracts';
import { refusalOf } from '@recado/platform/http/server';
import type { FastifyError } from 'fastify';
import pRetry from 'p-retry';
import { z } from 'zod';
import { withGeneration } from '../../users/generations.ts';
import { importSessions } from '../../users/import.ts';
import { type ApiContext, Words } from '../context.ts';

const HITS = 10;
/** How long `remember` waits for its text to be searchable. The text is already stored by then. */
const INDEXING = { maxRetryTime: 3_000, retries: 20, minTimeout: 25, maxTimeout: 250 };

const Query = z.object({ query: Words.describe('What to look for, in a few words') });
const Fact = z.object({
  text: Words.describe('One fact, in words that make sense without this conversation'),
});
const READS = { readOnlyHint: true, openWorldHint: false };

export const mcpHandler = (api: ApiContext, ids: UserIds): McpHttpHandler =>
  createMcpHandler(() => serverFor(api, ids));

/** The tools act for the user in the path, never for one that a model names. */
function serverFor(api: ApiContext, ids: UserIds): McpServer {
  const server = new McpServer(
    { name: 'recado', version: '1' },
    { capabilities: { tools: { listChanged: false } } },
  );
  const toToolResult = (work: Promise<JsonObject>): Promise<CallToolResult> =>
    work.then(
      (result) => ({ content: [{ type: 'text', text: JSON.stringify(result) }], structuredContent: result }),
      (error: FastifyError) => ({
        content: [{ type: 'text', text: refusalOf(error, api.log).message }],
        isError: true,
      }),
    );

  server.registerTool(
    'search_memory',
    {
      description:
        "Search this user's earlier conversations and what was remembered for them. Also gives their profile, if they have one.",
      inputSchema: Query,
      annotations: READS,
    },
    ({ query }, { mcpReq }) => toToolResult(searchMemory(api, ids, query, mcpReq.signal)),
  );
  server.registerTool(
    'remember',
    {
      description: 'Keep a fact about this user, for later conversations.',
      inputSchema: Fact,
      annotations: { destructiveHint: false, idempotentHint: true, openWorldHint: false },
    },
    ({ text }) => toToolResult(remember(api, ids, text)),
  );
  server.registerTool(
    'search_knowledge',
    { description: 'Search the FAQ and the knowledge base.', inputSchema: Query, annotations: READS },
    ({ query }, { mcpReq }) => toToolResult(searchKnowledge(api, ids, query, mcpReq.signal)),
  );
  return server;
}

async function searchMemory(
  api: ApiContext,
  ids: UserIds,
  query: string,
  signal: AbortSignal,
): Promise<JsonObject> {
  const question = { ...(await withGeneration(api, ids)), query, limit: HITS, withProfile: true };
  const { memories, profile = [] } = await api.bus.ask('memory.recall', question, undefined, signal);
  return {
    memories: memories.map(({ sessionId, author, timestamp, text }) => ({
      sessionId,
      author,
      timestamp,
      text,
    })),
    ...(profile.length > 0 && { profile: profile.map(({ text, since }) => ({ text, since })) }),
  };
}

async function searchKnowledge(
  { bus }: ApiContext,
  { app }: UserIds,
  query: string,
  signal: AbortSignal,
): Promise<JsonObject> {
  const { results } = await bus.ask('knowledge.search', { app, query, limit: HITS }, undefined, signal);
  return { results: results.map(({ docId, title, text }) => ({ docId, title, text })) };
}

/** Each text is imported as a session of its own, so it is kept once however often it is sent, and can be forgotten alone. */
async function remember(api: ApiContext, ids: UserIds, text: string): Promise<JsonObject> {
  const id = `mcp-${keyOf(text)}`;
  const event = { id, author: 'user', content: { role: 'user', parts: [{ text }] } };
  await importSessions(api, ids, [{ id, events: [event], lastUpdateTime: undefined }], 0);
  await pRetry(() => requireIndexed(api, { ...ids, session: id }), INDEXING).catch(() => {});
  return { sessionId: id };
}

async function requireIndexed(api: ApiContext, ids: SessionIds): Promise<void> {
  const { passages } = await api.bus.ask(
    'memory.session',
    await withGeneration(api, ids),
    INDEXING.maxRetryTime,
  );
  if (passages.length === 0) throw new Error('Memory has yet to index it');
}
