// Spans, by OpenTelemetry's names for generative AI, and counters. Neither holds anything that a user or a model said.
import type { FunctionCall, JsonObject } from '@recado/contracts';
import type { ChatModel, ModelReply } from '@recado/models';
import { counter, SpanKind, traced } from '@recado/platform';
import type { Ending } from '../../events/outcome.ts';
import { UNKNOWN_TOOL } from '../../tools/results.ts';
import type { Thread } from '../state/thread.ts';

export const turnsEnded = counter('turns_total', 'Turns that ended', 'app', 'status');
const tokens = counter('tokens_total', 'Tokens that models counted', 'app', 'model', 'direction');
const cached = counter(
  'cached_tokens_total',
  "Input tokens that came from a provider's cache",
  'app',
  'model',
);
const toolCalls = counter('tool_calls_total', 'Tool calls that got a response', 'app', 'tool', 'result');

const spanAttributes = ({ turn, agent }: Thread, operation: string): Record<string, string> => ({
  'gen_ai.operation.name': operation,
  'gen_ai.agent.name': agent.name,
  'gen_ai.conversation.id': turn.ref.session,
});

export function tracedAgent(thread: Thread, work: () => Promise<Ending>): Promise<Ending> {
  return traced(
    `invoke_agent ${thread.agent.name}`,
    {
      attributes: {
        ...spanAttributes(thread, 'invoke_agent'),
        'gen_ai.provider.name': thread.agent.model.provider,
      },
    },
    async (span) => {
      const ending = await work();
      span.setAttributes({ 'recado.status': ending.status, 'error.type': ending.error });
      return ending;
    },
  );
}

export function tracedChat(
  thread: Thread,
  { name: model, provider }: ChatModel,
  work: () => Promise<ModelReply>,
): Promise<ModelReply> {
  const attributes = {
    ...spanAttributes(thread, 'chat'),
    'gen_ai.provider.name': provider,
    'gen_ai.request.model': model,
  };
  return traced(`chat ${model}`, { kind: SpanKind.CLIENT, attributes }, async (span) => {
    const reply = await work();
    if (reply.usage) {
      const { inputTokens, outputTokens, cachedTokens } = reply.usage;
      span.setAttributes({
        'gen_ai.usage.input_tokens': inputTokens,
        'gen_ai.usage.output_tokens': outputTokens,
        'gen_ai.usage.cache_read.input_tokens': cachedTokens,
      });
      tokens.inc({ app: thread.turn.app.name, model, direction: 'input' }, inputTokens);
      tokens.inc({ app: thread.turn.app.name, model, direction: 'output' }, outputTokens);
      if (cachedTokens) cached.inc({ app: thread.turn.app.name, model }, cachedTokens);
    }
    return reply;
  });
}

/** `work` starts synchronously, and returns undefined if the call stays open. */
export function tracedTool(
  thread: Thread,
  { call, isKnown }: { call: FunctionCall; isKnown: boolean },
  work: () => JsonObject | Promise<JsonObject | undefined>,
): Promise<JsonObject | undefined> {
  const tool = isKnown ? call.name : UNKNOWN_TOOL;
  const attributes = {
    ...spanAttributes(thread, 'execute_tool'),
    'gen_ai.tool.name': tool,
    'gen_ai.tool.call.id': call.id ?? '',
  };
  return traced(`execute_tool ${tool}`, { attributes }, async (span) => {
    const response = await work();
    if (response?.error) span.setAttribute('error.type', 'tool_error');
    if (response) toolCalls.inc({ app: thread.turn.app.name, tool, result: response.error ? 'error' : 'ok' });
    return response;
  });
}
