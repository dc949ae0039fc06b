import { tool } from '@langchain/core/tools';
import { ChatGoogleGenerativeAI } from '@langchain/google-genai';
import { END, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt';
import { PostgresSaver } from '@langchain/langgraph-checkpoint-postgres';
import { z } from 'zod';
import { INSTRUCTION, lookUp, MODEL, TOOL } from '../speed/task.ts';
import { DATABASE_URL, GEMINI_API_KEY, GOOGLE_GEMINI_BASE_URL, serve } from './serve.ts';

const checkpointer = PostgresSaver.fromConnString(DATABASE_URL);
await checkpointer.setup();

const tools = [tool(lookUp, { ...TOOL, schema: z.object({ order: z.string() }) })];
const model = new ChatGoogleGenerativeAI({
  model: MODEL,
  apiKey: GEMINI_API_KEY,
  baseUrl: GOOGLE_GEMINI_BASE_URL,
}).bindTools(tools);

const graph = new StateGraph(MessagesAnnotation)
  .addNode('model', async ({ messages }) => ({
    messages: [await model.invoke([{ role: 'system', content: INSTRUCTION }, ...messages])],
  }))
  .addNode('tools', new ToolNode(tools))
  .addEdge(START, 'model')
  .addConditionalEdges('model', toolsCondition, ['tools', END])
  .addEdge('tools', 'model')
  .compile({ checkpointer });

serve(async ({ session, text }) => {
  const input = { messages: [{ role: 'user', content: text }] };
  const { messages } = await graph.invoke(input, { configurable: { thread_id: session } });
  return messages.at(-1)?.text;
});
