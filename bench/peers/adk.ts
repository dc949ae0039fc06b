import { DatabaseSessionService, FunctionTool, LlmAgent, LogLevel, Runner, setLogLevel } from '@google/adk';
import { z } from 'zod';
import { INSTRUCTION, lookUp, MODEL, TOOL } from '../speed/task.ts';
import { DATABASE_URL, serve } from './serve.ts';

setLogLevel(LogLevel.ERROR);

const appName = 'bench';
const sessionService = new DatabaseSessionService(DATABASE_URL);
await sessionService.init();

// ADK's Gemini client takes its key and its address from the environment.
const tool = new FunctionTool({ ...TOOL, parameters: z.object({ order: z.string() }), execute: lookUp });
const agent = new LlmAgent({ name: appName, model: MODEL, instruction: INSTRUCTION, tools: [tool] });
const runner = new Runner({ appName, agent, sessionService });

// The first session also makes the app's row, which sessions that start together would race for.
await sessionService.createSession({ appName, userId: 'first' });

/** Sessions already created, so that a turn need not read whether its session exists. */
const created = new Set<string>();

serve(async ({ user: userId, session: sessionId, text }) => {
  if (!created.has(sessionId)) await sessionService.createSession({ appName, userId, sessionId });
  created.add(sessionId);

  let reply: string | undefined;
  for await (const event of runner.runAsync({
    userId,
    sessionId,
    newMessage: { role: 'user', parts: [{ text }] },
  }))
    reply = event.errorMessage ?? event.content?.parts?.[0]?.text;
  return reply;
});
