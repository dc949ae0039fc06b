// A prompt in the form of the Chat Completions API, within what the strictest of its servers takes.
import { encodeJson, type JsonObject, type Part, textOf } from '@recado/contracts';
import type {
  ChatCompletionContentPart,
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
} from 'openai/resources/chat/completions';
import { COMMON_IMAGE, PDF, standardBase64, withAttachmentsApart } from '../attachments.ts';
import { type Generation, type Prompt, systemText } from '../chat.ts';
import { portablePrompt } from '../portable.ts';
import type { Quirk } from './quirks.ts';

interface Target {
  model: string;
  generation: Generation;
  quirks: ReadonlySet<Quirk>;
}

const AUDIO_FORMATS = new Map<string, 'wav' | 'mp3'>([
  ['audio/wav', 'wav'],
  ['audio/x-wav', 'wav'],
  ['audio/mpeg', 'mp3'],
  ['audio/mp3', 'mp3'],
]);
const IN_WORDS = 'You can call no more tools. Answer in words, with what you have.';
/** Sent where a message has no reasoning, as one from another model. Kimi treats an empty string as missing. */
const NO_REASONING = ' ';

export function accepts(mimeType: string, uri?: string): boolean {
  if (uri !== undefined) return COMMON_IMAGE.test(mimeType) && /^https?:\/\//.test(uri);
  return COMMON_IMAGE.test(mimeType) || mimeType === PDF || AUDIO_FORMATS.has(mimeType);
}

export function buildRequest(target: Target, given: Prompt): ChatCompletionCreateParamsStreaming {
  const prompt = portablePrompt(given);
  const hidesTools = prompt.toolsOff && target.quirks.has('ignoresToolChoice');
  const tools = hidesTools ? [] : prompt.tools.map((tool) => ({ type: 'function' as const, function: tool }));
  const system = hidesTools ? `${systemText(prompt)}\n\n${IN_WORDS}` : systemText(prompt);
  const messages = withAttachmentsApart(prompt.contents).flatMap(({ role, parts }) =>
    role === 'model' ? modelMessage(parts, target) : userMessages(parts),
  );
  return {
    ...requestSettings(target, tools.length > 0),
    model: target.model,
    messages: [...(system ? [{ role: 'system' as const, content: system }] : []), ...messages],
    ...(tools.length > 0 && { tools, tool_choice: prompt.toolsOff ? 'none' : undefined }),
    stream: true,
    stream_options: { include_usage: true },
  };
}

/** Options may be spelled as the AI SDK spells them, so that one config serves both of OpenAI's APIs. */
function requestSettings({ generation, quirks }: Target, hasTools: boolean): JsonObject {
  const options = Object.entries(generation.providerOptions?.openai ?? {}).map(([key, value]) => [
    key.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`),
    value,
  ]);
  return {
    temperature: quirks.has('fixesTemperature') ? undefined : generation.temperature,
    [quirks.has('countsCompletionTokens') ? 'max_completion_tokens' : 'max_tokens']:
      generation.maxOutputTokens,
    reasoning_effort: quirks.has('takesNoEffort') ? undefined : generation.thinking,
    ...Object.fromEntries(options),
    ...(hasTools && quirks.has('toolsStopThinking') && { reasoning_effort: 'none' }),
  };
}

function modelMessage(parts: Part[], { quirks }: Target): ChatCompletionMessageParam[] {
  const calls = parts.flatMap(({ functionCall: call, thoughtSignature: signature }) => {
    if (!call) return [];
    const isSigned = quirks.has('wantsSignatures') && signature;
    return {
      id: call.id ?? '',
      type: 'function' as const,
      function: { name: call.name, arguments: encodeJson(call.args) },
      ...(isSigned && { extra_content: { google: { thought_signature: signature } } }),
    };
  });
  const reasoning = parts.map(({ thought, text }) => (thought ? text : '')).join('');
  return [
    {
      role: 'assistant',
      content: textOf(parts, '\n'),
      ...(quirks.has('wantsReasoning') && { reasoning_content: reasoning || NO_REASONING }),
      ...(calls.length > 0 && { tool_calls: calls }),
    },
  ];
}

function userMessages(parts: Part[]): ChatCompletionMessageParam[] {
  const responses = parts.flatMap((part) => part.functionResponse ?? []);
  if (responses.length > 0)
    return responses.map(({ id, response }) => ({
      role: 'tool',
      tool_call_id: id ?? '',
      content: encodeJson(response),
    }));
  // Plain text is sent as a string, since some servers accept a list of parts only for vision models.
  return [
    { role: 'user', content: parts.every(({ text }) => text) ? textOf(parts, '\n') : parts.map(contentPart) },
  ];
}

function contentPart({ text, inlineData, fileData }: Part): ChatCompletionContentPart {
  if (fileData?.fileUri) return { type: 'image_url', image_url: { url: fileData.fileUri } };
  if (!inlineData?.mimeType || !inlineData.data) return { type: 'text', text: text ?? '' };

  const data = standardBase64(inlineData.data);
  const format = AUDIO_FORMATS.get(inlineData.mimeType);
  if (format) return { type: 'input_audio', input_audio: { data, format } };
  const url = `data:${inlineData.mimeType};base64,${data}`;
  return inlineData.mimeType === PDF
    ? { type: 'file', file: { filename: 'attachment.pdf', file_data: url } }
    : { type: 'image_url', image_url: { url } };
}
