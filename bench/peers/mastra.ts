import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { Agent } from '@mastra/core/agent';
import { Mastra } from '@mastra/core/mastra';
import { createTool } from '@mastra/core/tools';
import { Memory } from '@mastra/memory';
import { PostgresStore } from '@mastra/pg';
import { z } from 'zod';
import { INSTRUCTION, lookUp, MODEL, TOOL } from '../speed/task.ts';
import { DATABASE_URL, GEMINI_API_KEY, GOOGLE_GEMINI_BASE_URL, serve } from './serve.ts';

const storage = new PostgresStore({ id: 'bench', connectionString: DATABASE_URL });
await storage.init();

const google = createGoogleGenerativeAI({
  apiKey: GEMINI_API_KEY,
  baseURL: `${GOOGLE_GEMINI_BASE_URL}/v1beta`,
});
const tool = createTool({
  id: TOOL.name,
  description: TOOL.description,
  inputSchema: z.object({ order: z.string() }),
  execute: async (input) => lookUp(input),
});

const bench = new Agent({
  id: 'bench',
  name: 'bench',
  instructions: INSTRUCTION,
  model: google(MODEL),
  tools: { [TOOL.name]: tool },
  // By default it would send only the last 10 messages, where the others send the whole session.
  memory: new Memory({ options: { lastMessages: 1_000 } }),
});
const agent = new Mastra({ agents: { bench }, storage }).getAgent('bench');

serve(async ({ user, session, text }) => {
  const result = await agent.generate(text, { memory: { resource: user, thread: session } });
  return result.text;
});
