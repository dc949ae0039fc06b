import { APIError } from 'openai';
import type { Access } from '../access.ts';
import type { ChatModel } from '../chat.ts';
import { portableName } from '../names.ts';
import { openaiClient, openaiError, servedName } from './client.ts';
import { StreamedReply } from './reply.ts';
import { accepts, requestOf } from './request.ts';

const BLOCKED = /^(content_filter|content_policy_violation|invalid_prompt)$/;

export function openaiChat(name: string, access: Access): ChatModel {
  const { completions } = openaiClient(access).chat;
  return {
    name,
    accepts,
    async generate(prompt, { signal, onChunk }) {
      try {
        const reply = new StreamedReply();
        for await (const chunk of await completions.create(requestOf(servedName(name), prompt), { signal }))
          onChunk(reply.add(chunk));
        return reply.whole(
          (sent) => prompt.tools.find((tool) => portableName(tool.name) === sent)?.name ?? sent,
        );
      } catch (error) {
        if (error instanceof APIError && BLOCKED.test(String(error.code)))
          return { verdict: 'blocked', parts: [], details: { errorCode: error.code } };
        throw openaiError(error);
      }
    },
  };
}
