import { openai } from '@recado/testing';
import type { Message } from './conversations.ts';

export function follow(model: openai.StandIn, messages: Message[]): void {
  const replies = messages.filter(({ role }) => role === 'assistant').map(recordedReply);
  model.script = () => replies.shift() ?? { status: 400, message: 'The recording has no more replies' };
}

function recordedReply({ content, tool_calls }: Message): openai.Reply {
  const calls = (tool_calls ?? []).flatMap(({ id, function: call }) =>
    openai.callDeltas(call.name, call.arguments, id),
  );
  return { deltas: [...openai.textDeltas(content ?? ''), ...calls] };
}
