// An app whose tools give the recorded results. A session's id is the number of its conversation.
import { isDeepStrictEqual } from 'node:util';
import { defineConfig, type Tool } from 'recado';
import { callsIn, readConversations } from './conversations.ts';

const recordings = readConversations(process.env.TAU_FILE ?? '').map((messages) => ({
  calls: callsIn(messages).map((call) => call.function),
  results: messages.filter(({ role }) => role === 'tool'),
}));

const recordedTool = (name: string): Tool => ({
  name,
  description: name,
  parameters: { type: 'object' },
  run(args, { sessionId }) {
    const recording = recordings[Number(sessionId)];
    const call = recording?.calls.shift();
    if (call?.name !== name || !isDeepStrictEqual(args, JSON.parse(call.arguments)))
      throw new Error('This is not the call that was recorded next.');
    return recording?.results.shift()?.content;
  },
});

const names = new Set(recordings.flatMap(({ calls }) => calls.map(({ name }) => name)));

export default defineConfig({
  apps: {
    tau: {
      instruction: 'Follow the recording.',
      model: 'openai/recording',
      tools: [...names].map(recordedTool),
    },
  },
});
