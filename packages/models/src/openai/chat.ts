import { sumOf, textOf } from '@recado/contracts';
import { isBlank } from '@recado/text';
import { APIError } from 'openai';
import type { Access } from '../access.ts';
import type { ChatModel, Generation, ModelCall, ModelReply, Prompt, Warn } from '../chat.ts';
import { openaiCredential } from '../credential.ts';
import { BLOCKED_CODE } from '../errors.ts';
import { openaiClient, openaiError, servedName } from './client.ts';
import { assumedQuirks, type KnownQuirks, quirkForError } from './quirks.ts';
import { StreamedReply } from './reply.ts';
import { accepts, buildRequest } from './request.ts';

/** Real text has about half this many characters per token. A server that counts fewer tokens has truncated the prompt. */
const MOST_CHARS_PER_TOKEN = 8;

export function openaiChat(
  name: string,
  access: Access,
  generation: Generation = {},
  warn?: Warn,
): ChatModel {
  const { completions } = openaiClient(access).chat;
  const model = servedName(name);
  const known: KnownQuirks = {};

  /** `trying` holds the quirks that this call has switched so far. They are remembered only if the server then answers. */
  async function generate(prompt: Prompt, call: ModelCall, trying: KnownQuirks = {}): Promise<ModelReply> {
    const quirks = assumedQuirks(model, { ...known, ...trying });
    const streamed = new StreamedReply();
    let reply: ModelReply;
    try {
      const request = buildRequest({ model, generation, quirks }, prompt);
      for await (const chunk of await completions.create(request, { signal: call.signal }))
        call.onChunk(streamed.add(chunk));
      reply = streamed.whole(prompt.tools);
    } catch (thrown) {
      if (thrown instanceof APIError && BLOCKED_CODE.test(String(thrown.code)))
        return { verdict: 'blocked', parts: [], details: { errorCode: thrown.code } };
      const error = openaiError(thrown);
      const quirk = quirkForError(error);
      if (!quirk || quirk in trying) throw error;
      return generate(prompt, call, { ...trying, [quirk]: !quirks.has(quirk) });
    }

    Object.assign(known, trying);
    for (const quirk of streamed.quirks) known[quirk] ??= true;
    if (streamed.isFromOllama && wasCutToFit(prompt, reply))
      warn?.(
        `Ollama cuts the prompts of ${name} to fit its context. Raise OLLAMA_CONTEXT_LENGTH, or lower historyTokens.`,
      );
    if (!prompt.toolsOff || quirks.has('ignoresToolChoice') || !onlyCalls(reply)) return reply;

    const worded = await generate(prompt, call, { ...trying, ignoresToolChoice: true });
    return { ...worded, usage: sumOf([reply.usage, worded.usage]) };
  }

  return {
    name,
    provider: 'openai',
    credential: openaiCredential(access),
    mayStartInThought: access.baseUrl !== undefined,
    accepts,
    generate: (prompt, call) => generate(prompt, call),
  };
}

const onlyCalls = ({ parts }: ModelReply): boolean =>
  parts.some((part) => part.functionCall) && isBlank(textOf(parts));

function wasCutToFit({ contents }: Prompt, { usage }: ModelReply): boolean {
  const chars = contents
    .flatMap(({ parts }) => parts)
    .reduce(
      (sum, part) => sum + (JSON.stringify(part.functionResponse?.response) ?? textOf([part])).length,
      0,
    );
  return usage !== undefined && usage.inputTokens * MOST_CHARS_PER_TOKEN < chars;
}
