import type {
  LanguageModelV3CallOptions,
  LanguageModelV3FilePart,
  LanguageModelV3Message,
  LanguageModelV3TextPart,
  LanguageModelV3ToolResultOutput,
  SharedV3ProviderOptions,
} from '@ai-sdk/provider';
import { encodeJson, isJsonObject, type Part } from '@recado/contracts';
import { attachedTo, COMMON_IMAGE, standardBase64, withAttachmentsApart } from '../attachments.ts';
import { FOREIGN_SIGNATURE, type Generation, type Prompt, systemText } from '../chat.ts';
import { portablePrompt } from '../portable.ts';
import type { Family, ProviderOptions } from './families.ts';
import { decodeSignature } from './signature.ts';
import { type AiSdkModel, fileData } from './versions.ts';

interface Target {
  model: AiSdkModel;
  family: Family;
  generation: Generation;
}

type ModelPart = Extract<LanguageModelV3Message, { role: 'assistant' }>['content'][number];

export function buildRequest(target: Target, given: Prompt): LanguageModelV3CallOptions {
  const { family, generation } = target;
  const prompt = portablePrompt(given);
  const thoughtTooLong =
    prompt.earlierVerdicts?.has('truncated') && generation.thinking && generation.thinking !== 'none';
  const thinking = thoughtTooLong ? 'low' : generation.thinking;
  const tools = prompt.tools.map(({ name, description, parameters }) => ({
    type: 'function' as const,
    name,
    description,
    inputSchema: parameters,
    ...(family.assumesStrictTools && { strict: false }),
  }));
  return {
    prompt: toMessages(target, prompt),
    temperature: generation.temperature,
    maxOutputTokens: generation.maxOutputTokens,
    ...(tools.length > 0 && { tools, toolChoice: { type: prompt.toolsOff ? 'none' : 'auto' } }),
    providerOptions: merged(family.options?.(thinking, prompt), generation.providerOptions),
    // Version 4 has a setting of its own, which serves the providers that Recado does not know.
    ...(!family.options && { reasoning: thinking }),
  };
}

/** Merges provider options key by key. Later ones win. */
export function merged(...all: (ProviderOptions | undefined)[]): SharedV3ProviderOptions {
  const result: ProviderOptions = {};
  for (const [provider, options] of all.flatMap((each) => Object.entries(each ?? {})))
    result[provider] = { ...result[provider], ...options };
  return result as SharedV3ProviderOptions;
}

function toMessages(target: Target, prompt: Prompt): LanguageModelV3Message[] {
  const { model, family } = target;
  const staysInside = (mimeType: string): boolean =>
    model.specificationVersion === 'v3' &&
    family.takesImagesInResults === true &&
    COMMON_IMAGE.test(mimeType);
  const system = systemText(prompt);
  const messages = withAttachmentsApart(prompt.contents, staysInside).map(
    ({ role, parts }): LanguageModelV3Message => {
      if (role === 'model') return { role: 'assistant', content: modelParts(parts, family, prompt) };
      if (!parts[0]?.functionResponse) return { role, content: parts.map((part) => userPart(part, model)) };
      return {
        role: 'tool',
        content: parts.map((part) => ({
          type: 'tool-result',
          toolCallId: part.functionResponse?.id ?? '',
          toolName: part.functionResponse?.name ?? '',
          output: toToolOutput(part),
        })),
      };
    },
  );
  if (system) messages.unshift({ role: 'system', content: system });

  // Two cache points: the instruction and tools, which all sessions share, and the whole prompt, for this session's next call.
  const providerOptions = cacheOptions(target);
  return messages.map((message) =>
    providerOptions && (message.role === 'system' || message === messages.at(-1))
      ? { ...message, providerOptions }
      : message,
  );
}

/** Claude refuses a short-lived cache point before a long-lived one, so a lifetime from the config applies to all of them. */
function cacheOptions({ family, generation }: Target): SharedV3ProviderOptions | undefined {
  const cacheControl = generation.providerOptions?.anthropic?.cacheControl;
  return (
    family.cacheMark && merged(family.cacheMark, cacheControl ? { anthropic: { cacheControl } } : undefined)
  );
}

function modelParts(parts: Part[], { foreignMark }: Family, { earlierVerdicts }: Prompt): ModelPart[] {
  const unsigned = earlierVerdicts?.has('unsigned');
  // Providers refuse a message that ends in a thought, as when its calls were not run, so trailing thoughts are dropped.
  const whole = parts.slice(0, parts.findLastIndex((part) => !part.thought) + 1);
  return whole.flatMap(({ text, thought, thoughtSignature: signature, functionCall: call }): ModelPart[] => {
    const providerOptions = signature && !unsigned ? decodeSignature(signature) : undefined;
    if (call) {
      const isForeign = foreignMark && (unsigned || signature === FOREIGN_SIGNATURE);
      const options = isForeign ? merged(foreignMark) : providerOptions;
      return [
        {
          type: 'tool-call',
          toolCallId: call.id ?? '',
          toolName: call.name,
          input: call.args,
          providerOptions: options,
        },
      ];
    }
    if (thought && (unsigned || (signature && !providerOptions))) return [];
    return [{ type: thought ? 'reasoning' : 'text', text: text ?? '', providerOptions }];
  });
}

function userPart(
  { text, inlineData, fileData: file }: Part,
  model: AiSdkModel,
): LanguageModelV3TextPart | LanguageModelV3FilePart {
  const mediaType = (inlineData ?? file)?.mimeType;
  if (!mediaType) return { type: 'text', text: text ?? '' };
  const data = file?.fileUri ? new URL(file.fileUri) : standardBase64(inlineData?.data ?? '');
  return { type: 'file', mediaType, data: fileData(model, data) };
}

function toToolOutput(part: Part): LanguageModelV3ToolResultOutput {
  const value = part.functionResponse?.response;
  const images = attachedTo(part).map(({ inlineData }) => ({
    type: 'image-data' as const,
    mediaType: inlineData?.mimeType ?? '',
    data: standardBase64(inlineData?.data ?? ''),
  }));
  if (images.length > 0)
    return { type: 'content', value: [{ type: 'text', text: encodeJson(value) }, ...images] };
  return { type: isJsonObject(value) && value.error ? 'error-json' : 'json', value: value as never };
}
