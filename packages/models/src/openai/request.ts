// A prompt in the form of the Chat Completions API, within what the strictest of its servers takes.
import { encodeJson, isJsonObject, type JsonObject, keyOf, type Part, textOf } from '@recado/contracts';
import type {
  ChatCompletionContentPart,
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
} from 'openai/resources/chat/completions';
import { type Prompt, systemText } from '../chat.ts';
import { portableName } from '../names.ts';

const IMAGE = /^image\/(png|jpeg|webp|gif)$/;
const PDF = 'application/pdf';
const AUDIO_FORMATS = new Map<string, 'wav' | 'mp3'>([
  ['audio/wav', 'wav'],
  ['audio/x-wav', 'wav'],
  ['audio/mpeg', 'mp3'],
  ['audio/mp3', 'mp3'],
]);
const CALL_ID = /^[\w-]{1,40}$/;
/** Mistral's models take call ids of this length only. */
const NEW_ID_CHARS = 9;

export function accepts(mimeType: string, uri?: string): boolean {
  if (uri !== undefined) return IMAGE.test(mimeType) && /^https?:\/\//.test(uri);
  return IMAGE.test(mimeType) || mimeType === PDF || AUDIO_FORMATS.has(mimeType);
}

export function requestOf(model: string, prompt: Prompt): ChatCompletionCreateParamsStreaming {
  const system = systemText(prompt);
  const tools = prompt.tools.map(({ name, description, parameters }) => ({
    type: 'function' as const,
    function: { name: portableName(name), description, parameters: schemaOf(parameters) },
  }));
  return {
    model,
    messages: [...(system ? [{ role: 'system' as const, content: system }] : []), ...messagesOf(prompt)],
    ...(tools.length > 0 && { tools, tool_choice: prompt.toolsOff ? 'none' : undefined }),
    stream: true,
    stream_options: { include_usage: true },
  };
}

function messagesOf({ contents }: Prompt): ChatCompletionMessageParam[] {
  const taken = new Set<string>();
  const usableId = (given: string): string => {
    let id = given;
    while (!CALL_ID.test(id) || taken.has(id)) id = keyOf(id).slice(0, NEW_ID_CHARS);
    taken.add(id);
    return id;
  };

  let unanswered: string[] = [];
  return contents.flatMap(({ role, parts }): ChatCompletionMessageParam[] => {
    if (role === 'model') {
      const calls = parts
        .flatMap((part) => part.functionCall ?? [])
        .map(({ id, name, args }) => ({
          id: usableId(id ?? ''),
          type: 'function' as const,
          function: { name: portableName(name), arguments: encodeJson(args) },
        }));
      unanswered = calls.map(({ id }) => id);
      return [
        { role: 'assistant', content: textOf(parts, '\n'), ...(calls.length > 0 && { tool_calls: calls }) },
      ];
    }
    if (parts[0]?.functionResponse) {
      return unanswered.map((id, index) => ({
        role: 'tool',
        tool_call_id: id,
        content: encodeJson(parts[index]?.functionResponse?.response),
      }));
    }
    // Some servers take a list of parts only from a model that can see.
    return [
      { role, content: parts.every(({ text }) => text) ? textOf(parts, '\n') : parts.map(contentPart) },
    ];
  });
}

function contentPart({ text, inlineData, fileData }: Part): ChatCompletionContentPart {
  if (fileData?.fileUri) return { type: 'image_url', image_url: { url: fileData.fileUri } };
  if (!inlineData?.mimeType || !inlineData.data) return { type: 'text', text: text ?? '' };

  // ADK for Python writes the URL-safe alphabet, which only Gemini reads.
  const data = Buffer.from(inlineData.data, 'base64').toString('base64');
  const format = AUDIO_FORMATS.get(inlineData.mimeType);
  if (format) return { type: 'input_audio', input_audio: { data, format } };
  const url = `data:${inlineData.mimeType};base64,${data}`;
  return inlineData.mimeType === PDF
    ? { type: 'file', file: { filename: 'attachment.pdf', file_data: url } }
    : { type: 'image_url', image_url: { url } };
}

/** OpenAI fails the whole request over one schema. What is left out here is still checked before the tool runs. */
function schemaOf({ anyOf, oneOf, allOf, not, enum: _enum, ...schema }: JsonObject): JsonObject {
  return withItems({ properties: {}, ...schema }) as JsonObject;
}

function withItems(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(withItems);
  if (!isJsonObject(schema)) return schema;
  const fields = Object.fromEntries(Object.entries(schema).map(([key, field]) => [key, withItems(field)]));
  return [schema.type].flat().includes('array') ? { items: {}, ...fields } : fields;
}
