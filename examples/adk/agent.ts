// An ADK agent whose sessions and memory are in Recado.
//   npx jiti agent.ts SESSION "Me mostre tênis pretos"
import { FunctionTool, isFinalResponse, LlmAgent, LOAD_MEMORY, Runner, stringifyContent } from '@google/adk';
import { RecadoMemoryService, RecadoSessionService } from 'recado/adk';
import { z } from 'zod';

const searchProducts = new FunctionTool({
  name: 'search_products',
  description: 'Searches the catalogue.',
  parameters: z.object({ query: z.string() }),
  execute: ({ query }) => ({ query, products: [{ name: 'Tênis Relâmpago', insole: 'cortiça' }] }),
});

const agent = new LlmAgent({
  name: 'seller',
  model: 'gemini-3.8-flash',
  instruction: 'You help the customers of a shoe shop.',
  tools: [searchProducts, LOAD_MEMORY],
});
const sessionService = new RecadoSessionService({ key: process.env.RECADO_API_KEY });
const memoryService = new RecadoMemoryService({ key: process.env.RECADO_API_KEY });
const runner = new Runner({ appName: 'sapataria', agent, sessionService, memoryService });

const [sessionId = 'first', text = 'Olá'] = process.argv.slice(2);
const ids = { appName: runner.appName, userId: 'ana', sessionId };

await sessionService.getOrCreateSession(ids);
for await (const event of runner.runAsync({ ...ids, newMessage: { role: 'user', parts: [{ text }] } })) {
  if (isFinalResponse(event)) console.log(event.errorMessage ?? stringifyContent(event));
}

// Recado archives an idle session by itself. This does it now.
await memoryService.addSessionToMemory(await sessionService.getOrCreateSession(ids));
