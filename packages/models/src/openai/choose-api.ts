// OpenAI's reasoning models can think and call tools together only in the Responses API, which few other servers have.
import type { Access } from '../access.ts';
import type { ChatModel, Generation, Warn } from '../chat.ts';
import { ModelError } from '../errors.ts';
import { openaiChat } from './chat.ts';
import { servedName } from './client.ts';

const REASONS = /^(gpt-[5-9]|o\d)(?!.*-(chat|search|audio))/;
const NO_SUCH_ROUTE = new Set([403, 404, 405, 501]);

export async function openaiModel(
  name: string,
  access: Access,
  generation: Generation,
  warn: Warn,
): Promise<ChatModel> {
  const completions = openaiChat(name, access, generation, warn);
  if (!REASONS.test(servedName(name))) return completions;

  const [{ createOpenAI }, { aiSdkChat }] = await Promise.all([
    import('@ai-sdk/openai'),
    import('../ai-sdk/chat.ts'),
  ]);
  const provider = createOpenAI({
    apiKey: access.apiKey,
    baseURL: access.baseUrl ?? 'https://api.openai.com/v1',
  });
  const adapted = await aiSdkChat(name, provider.responses(servedName(name)), generation, warn);
  const responses = { ...adapted, credential: completions.credential };
  return access.baseUrl ? firstToAnswer(responses, completions, warn) : responses;
}

/** Whichever API first gives a reply is used from then on. */
function firstToAnswer(responses: ChatModel, completions: ChatModel, warn: Warn): ChatModel {
  let chosen: ChatModel | undefined;
  return {
    ...responses,
    async generate(prompt, call) {
      if (chosen) return chosen.generate(prompt, call);
      try {
        const reply = await responses.generate(prompt, call);
        chosen = responses;
        return reply;
      } catch (error) {
        if (!(error instanceof ModelError && NO_SUCH_ROUTE.has(error.httpStatus ?? 0))) throw error;
        const reply = await completions.generate(prompt, call);
        chosen = completions;
        warn(`OPENAI_BASE_URL has no Responses API, so ${responses.name} is asked by Chat Completions.`);
        return reply;
      }
    },
  };
}
