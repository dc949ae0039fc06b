import {
  type Content,
  FunctionCallingConfigMode,
  type GenerateContentParameters,
  type ThinkingConfig,
  type ThinkingLevel,
} from '@google/genai';
import { isJsonObject, type Part } from '@recado/contracts';
import { isBlank } from '@recado/text';
import { withAttachmentsApart } from '../attachments.ts';
import { FOREIGN_SIGNATURE, type Generation, type Prompt, systemText } from '../chat.ts';
import { isGemini3OrLater, thinkingConfigFor } from './family.ts';

interface Target {
  model: string;
  generation: Generation;
  isVertex: boolean;
}

const FITS_A_RESPONSE = /^(image\/(png|jpeg|webp)|application\/pdf|text\/plain)$/;

export function buildRequest(
  target: Target,
  prompt: Prompt,
  abortSignal: AbortSignal,
): GenerateContentParameters {
  const { temperature, maxOutputTokens, providerOptions } = target.generation;
  const functionDeclarations = prompt.tools.map(({ name, description, parameters }) => ({
    name,
    description,
    parametersJsonSchema: parameters,
  }));
  const mode = prompt.toolsOff ? FunctionCallingConfigMode.NONE : undefined;
  return {
    model: target.model,
    contents: toContents(target, prompt),
    config: {
      temperature,
      maxOutputTokens,
      thinkingConfig: chooseThinking(target, prompt),
      ...providerOptions?.google,
      abortSignal,
      systemInstruction: systemText(prompt) || undefined,
      ...(functionDeclarations.length > 0 && {
        tools: [{ functionDeclarations }],
        toolConfig: mode && { functionCallingConfig: { mode } },
      }),
    },
  };
}

function chooseThinking(
  { model, generation: { thinking } }: Target,
  { earlierVerdicts }: Prompt,
): ThinkingConfig | undefined {
  const thoughtTooLong =
    earlierVerdicts?.has('truncated') && thinking !== 'none' && (thinking || isGemini3OrLater(model));
  const config = thinkingConfigFor(model, thoughtTooLong ? 'low' : thinking);
  if (!config || 'thinkingBudget' in config) return config;
  return { thinkingLevel: config.thinkingLevel.toUpperCase() as ThinkingLevel };
}

function toContents({ model, isVertex }: Target, { contents, earlierVerdicts }: Prompt): Content[] {
  const staysInside = (mimeType: string): boolean =>
    isGemini3OrLater(model) && FITS_A_RESPONSE.test(mimeType);
  let isOwnStep = false;
  // As in ADK, an id that starts with `adk-` did not come from Gemini. Vertex AI can refuse any id that it did not issue.
  const keepsId = (id: string): boolean => !id.startsWith('adk-') && (isOwnStep || !isVertex);

  return withAttachmentsApart(contents, staysInside).map(({ role, parts }) => {
    if (role === 'model') isOwnStep = parts.some(hasOwnSignature);
    const signed = earlierVerdicts?.has('unsigned') ? signedAsForeign(parts) : parts;
    return { role, parts: signed.filter(isWanted).map((part) => wirePart(part, keepsId)) } as Content;
  });
}

const hasOwnSignature = ({ thoughtSignature }: Part): boolean =>
  Boolean(thoughtSignature) && thoughtSignature !== FOREIGN_SIGNATURE;

/** A thought's text is only a summary, so it is sent back only if it carries Gemini's own signature. */
const isWanted = (part: Part): boolean =>
  !part.thought || (hasOwnSignature(part) && !isBlank(part.text ?? ''));

function signedAsForeign(parts: Part[]): Part[] {
  const firstCall = parts.find((part) => part.functionCall);
  return parts.map((part) => ({
    ...part,
    thoughtSignature: part === firstCall ? FOREIGN_SIGNATURE : undefined,
  }));
}

function wirePart(part: Part, keepsId: (id: string) => boolean): Part {
  const { functionCall: call, functionResponse: result } = part;
  const given = (call ?? result)?.id;
  const id = given && keepsId(given) ? given : undefined;
  if (call) return { ...part, functionCall: { ...call, id } };
  return result ? { functionResponse: { ...result, id, response: withoutRefs(result.response) } } : part;
}

/** Gemini takes any `$ref` in a response for the name of an attachment, and refuses the request if there is none. */
function withoutRefs(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutRefs);
  if (!isJsonObject(value)) return value;
  let spare = '_ref';
  while (Object.hasOwn(value, spare)) spare = `_${spare}`;
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [key === '$ref' ? spare : key, withoutRefs(field)]),
  );
}
