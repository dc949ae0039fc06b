import { ChatGoogleGenerativeAI } from '@langchain/google-genai';
import { PostgresSaver } from '@langchain/langgraph-checkpoint-postgres';
import { createAgent, tool } from 'langchain';
import { z } from 'zod';
import { INSTRUCTION, lookUp, MODEL, TOOL } from '../speed/task.ts';
import { DATABASE_URL, GEMINI_API_KEY, GOOGLE_GEMINI_BASE_URL, serve } from './serve.ts';

const checkpointer = PostgresSaver.fromConnString(DATABASE_URL);
await checkpointer.setup();

const agent = createAgent({
  model: new ChatGoogleGenerativeAI({
    model: MODEL,
    apiKey: GEMINI_API_KEY,
    baseUrl: GOOGLE_GEMINI_BASE_URL,
  }),
  systemPrompt: INSTRUCTION,
  tools: [tool(lookUp, { ...TOOL, schema: z.object({ order: z.string() }) })],
  checkpointer,
});

serve(async ({ session, text }) => {
  const input = { messages: [{ role: 'user', content: text }] };
  const { messages } = await agent.invoke(input, { configurable: { thread_id: session } });
  return messages.at(-1)?.text;
});
