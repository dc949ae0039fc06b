import { HANDOFF, type SessionRef } from '@recado/contracts';
import type { Bus } from '@recado/platform';
import { z } from 'zod';
import { prepareTool } from './prepare.ts';
import type { Agent, PreparedTool } from './types.ts';

const HITS = 5;
const Query = z.object({ query: z.string().describe('What to look for, in a few words') });

/** A built-in tool takes the app and the user from the turn, never from the model's arguments. */
type BuiltIn = (args: { query: string }, bus: Bus, ref: SessionRef) => Promise<unknown>;

const loadMemory: BuiltIn = async ({ query }, bus, { app, user, generation }) => {
  const { memories } = await bus.ask('memory.recall', { app, user, generation, query, limit: HITS });
  // The session's id is how these copies are found if that session is forgotten.
  return {
    memories: memories.map(({ sessionId, author, timestamp, text }) => ({
      sessionId,
      author,
      timestamp,
      text,
    })),
  };
};

const faqLookup: BuiltIn = async ({ query }, bus, { app }) => {
  const { results } = await bus.ask('knowledge.search', { app, query, limit: HITS });
  return { results: results.map(({ docId, title, text }) => ({ source: docId, title, text })) };
};

async function builtIn(
  offered: (agent: Agent) => boolean,
  declaration: { name: string; description: string; parameters: z.ZodType },
  run: BuiltIn,
): Promise<(agent: Agent, bus: Bus, ref: SessionRef) => PreparedTool[]> {
  const tool = await prepareTool({ ...declaration, idempotent: true, run: () => {} });
  return (agent, bus, ref) =>
    offered(agent) ? [{ ...tool, run: (args) => run(args as { query: string }, bus, ref) }] : [];
}

const BUILT_INS = await Promise.all([
  builtIn(
    (agent) => agent.memory,
    {
      name: 'load_memory',
      description:
        "Search this user's earlier conversations, and the start of this one if it is long, including what tools returned.",
      parameters: Query,
    },
    loadMemory,
  ),
  builtIn(
    (agent) => agent.faq,
    { name: 'faq_lookup', description: 'Search the FAQ and the knowledge base.', parameters: Query },
    faqLookup,
  ),
  builtIn(
    (agent) => agent.handoff,
    {
      name: HANDOFF,
      description:
        'Hand the conversation to a human. Use it when the user asks for a person (atendente, humano, pessoa, persona),' +
        ' or as a last resort.',
      parameters: z.object({ reason: z.string().optional().describe('For the human who takes over') }),
    },
    async () => ({ status: 'handed_off' }),
  ),
]);

/** The agent's own tools, then those of its MCP servers, then the built-in ones. If names clash, the first wins. */
export async function offeredTools(agent: Agent, bus: Bus, ref: SessionRef): Promise<PreparedTool[]> {
  const served = await Promise.all(agent.mcpServers.map((server) => server.tools()));
  const tools = [...agent.tools, ...served.flat(), ...BUILT_INS.flatMap((offer) => offer(agent, bus, ref))];
  return tools.filter((tool) => tools.find(({ name }) => name === tool.name) === tool);
}
