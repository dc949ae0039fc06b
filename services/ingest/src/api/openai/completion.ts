// An answer in OpenAI's shapes.
import { REFUSALS, type Refusal, type Usage } from '@recado/contracts';
import type { Log } from '@recado/platform';
import { refusalOf } from '@recado/platform/http/server';
import type { FastifyError } from 'fastify';
import { HEARTBEAT, toFrame } from '../event-stream.ts';
import type { Answer } from './answer.ts';

interface Head {
  id: string;
  created: number;
  model: string;
}

export async function toCompletion(head: Head, answer: Answer): Promise<object> {
  let content = '';
  let usage: Usage | undefined;
  for await (const piece of answer) [content, usage] = [content + piece.text, piece.usage];
  const message = { role: 'assistant', content, refusal: null };
  const choices = [{ index: 0, message, logprobs: null, finish_reason: 'stop' }];
  return { ...head, object: 'chat.completion', choices, usage: toUsage(usage) };
}

export async function* toFrames(
  head: Head,
  answer: Answer,
  withUsage: boolean,
  log: Log,
): AsyncGenerator<string> {
  const chunk = (fields: object): string => toFrame({ ...head, object: 'chat.completion.chunk', ...fields });
  const choice = (delta: object, finish_reason: 'stop' | null = null): string =>
    chunk({ choices: [{ index: 0, delta, finish_reason }] });

  yield choice({ role: 'assistant', content: '' });
  try {
    let usage: Usage | undefined;
    for await (const piece of answer) {
      usage = piece.usage;
      yield piece.text ? choice({ content: piece.text }) : HEARTBEAT;
    }
    yield choice({}, 'stop');
    if (withUsage) yield chunk({ choices: [], usage: toUsage(usage) });
    yield 'data: [DONE]\n\n';
  } catch (error) {
    yield toFrame(toErrorBody(refusalOf(error as FastifyError, log)));
  }
}

function toUsage(usage: Usage | undefined): object {
  const { inputTokens = 0, outputTokens = 0, cachedTokens = 0 } = usage ?? {};
  return {
    prompt_tokens: inputTokens,
    completion_tokens: outputTokens,
    total_tokens: inputTokens + outputTokens,
    prompt_tokens_details: { cached_tokens: cachedTokens },
  };
}

export function toErrorBody({ code, message }: Refusal): object {
  const type = REFUSALS[code].status < 500 ? 'invalid_request_error' : 'server_error';
  return { error: { message, type, param: null, code: code === 'unknown-app' ? 'model_not_found' : code } };
}
