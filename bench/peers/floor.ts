// Two model calls through Google's SDK, with the history in memory: what a turn costs when nothing is stored.
import { type Content, GoogleGenAI } from '@google/genai';
import { INSTRUCTION, lookUp, MODEL, TOOL } from '../speed/task.ts';
import { GEMINI_API_KEY, GOOGLE_GEMINI_BASE_URL, serve } from './serve.ts';

const { models } = new GoogleGenAI({
  apiKey: GEMINI_API_KEY,
  httpOptions: { baseUrl: GOOGLE_GEMINI_BASE_URL },
});
const parametersJsonSchema = {
  type: 'object',
  properties: { order: { type: 'string' } },
  required: ['order'],
};
const config = {
  systemInstruction: INSTRUCTION,
  tools: [{ functionDeclarations: [{ ...TOOL, parametersJsonSchema }] }],
};
const histories = new Map<string, Content[]>();

serve(async ({ session, text }) => {
  const contents = histories.get(session) ?? [];
  histories.set(session, contents);

  contents.push({ role: 'user', parts: [{ text }] });
  const call = await models.generateContent({ model: MODEL, contents, config });
  const response = lookUp(call.functionCalls?.[0]?.args as { order: string });
  contents.push(call.candidates?.[0]?.content ?? {}, {
    role: 'user',
    parts: [{ functionResponse: { name: TOOL.name, response } }],
  });

  const answer = await models.generateContent({ model: MODEL, contents, config });
  contents.push(answer.candidates?.[0]?.content ?? {});
  return answer.text;
});
