import {
  FunctionCallingConfigMode,
  type Part as GeminiPart,
  type GenerateContentParameters,
  type GenerateContentResponse,
  ThinkingLevel,
} from '@google/genai';
import { type Part, textOf } from '@recado/contracts';
import type { Access } from '../access.ts';
import { type ChatModel, FOREIGN_SIGNATURE, type ModelReply, type Prompt, systemText } from '../chat.ts';
import { ModelError } from '../errors.ts';
import { geminiClient, geminiError } from './client.ts';
import { plainFetch } from './fetch.ts';

const ACCEPTED = /^(image\/(png|jpeg|webp|heic|heif)|audio\/.+|video\/.+|application\/pdf|text\/plain)$/;
const FILTERED = /SAFETY|RECITATION|LANGUAGE|BLOCKLIST|PROHIBITED|SPII|ESCALATION|PUP_|IMAGE/;
const HAS_THINKING_LEVELS = /gemini-(?![12]\.)/;
const VERDICTS: Record<string, ModelReply['verdict']> = {
  STOP: 'done',
  MAX_TOKENS: 'truncated',
  CONTINUATION: 'truncated',
  MISSING_THOUGHT_SIGNATURE: 'unsigned',
};

export function geminiChat(name: string, access: Access): ChatModel {
  const { models } = geminiClient(access, plainFetch);
  return {
    name,
    accepts: (mimeType) => ACCEPTED.test(mimeType),
    async generate(prompt, { signal, onChunk }) {
      const chunks: GenerateContentResponse[] = [];
      try {
        for await (const chunk of await models.generateContentStream(requestOf(name, prompt, signal))) {
          chunks.push(chunk);
          onChunk(textOf(partsIn(chunk)));
        }
      } catch (thrown) {
        const error = geminiError(thrown);
        const overSignature = error.fault === 'rejected' && /thought.?signature/i.test(error.message);
        if (!overSignature || prompt.setbacks?.has('unsigned')) throw error;
        return { verdict: 'unsigned', parts: [], details: {} };
      }
      return replyOf(chunks);
    },
  };
}

function requestOf(model: string, prompt: Prompt, abortSignal: AbortSignal): GenerateContentParameters {
  const functionDeclarations = prompt.tools.map(({ name, description, parameters }) => ({
    name,
    description,
    parametersJsonSchema: parameters,
  }));
  const mode = prompt.toolsOff ? FunctionCallingConfigMode.NONE : undefined;
  const unsigned = prompt.setbacks?.has('unsigned');
  const thinksTooLong = prompt.setbacks?.has('truncated') && HAS_THINKING_LEVELS.test(model);
  return {
    model,
    contents: prompt.contents.map(({ role, parts }) => ({
      role,
      parts: (unsigned ? signedAsForeign(parts) : parts).map(withoutMadeUpId) as GeminiPart[],
    })),
    config: {
      abortSignal,
      thinkingConfig: thinksTooLong ? { thinkingLevel: ThinkingLevel.LOW } : undefined,
      systemInstruction: systemText(prompt) || undefined,
      ...(functionDeclarations.length > 0 && {
        tools: [{ functionDeclarations }],
        toolConfig: mode && { functionCallingConfig: { mode } },
      }),
    },
  };
}

function signedAsForeign(parts: Part[]): Part[] {
  const firstCall = parts.find((part) => part.functionCall);
  return parts.map((part) => ({
    ...part,
    thoughtSignature: part === firstCall ? FOREIGN_SIGNATURE : undefined,
  }));
}

/** As in ADK, an id that starts with `adk-` did not come from Gemini, and does not go to it. */
function withoutMadeUpId(part: Part): Part {
  for (const field of ['functionCall', 'functionResponse'] as const) {
    if (part[field]?.id?.startsWith('adk-')) return { ...part, [field]: { ...part[field], id: undefined } };
  }
  return part;
}

const partsIn = (chunk: GenerateContentResponse): Part[] =>
  (chunk.candidates?.[0]?.content?.parts ?? []) as Part[];

function replyOf(chunks: GenerateContentResponse[]): ModelReply {
  const last = <T>(pick: (chunk: GenerateContentResponse) => T | undefined): T | undefined =>
    chunks.map(pick).findLast((value) => value !== undefined);

  const usageMetadata = last((chunk) => chunk.usageMetadata);
  const usage = usageMetadata && {
    inputTokens: usageMetadata.promptTokenCount ?? 0,
    outputTokens: (usageMetadata.candidatesTokenCount ?? 0) + (usageMetadata.thoughtsTokenCount ?? 0),
  };

  const blockReason = last((chunk) => chunk.promptFeedback?.blockReason);
  if (blockReason) return { verdict: 'blocked', parts: [], usage, details: { errorCode: blockReason } };

  // A stream that is cut between two frames ends without an error. Only the finish reason shows that it is whole.
  const finishReason: string | undefined = last((chunk) => chunk.candidates?.[0]?.finishReason);
  const parts = joinText(chunks.flatMap(partsIn));
  if (!finishReason && parts.length > 0) throw new ModelError('unavailable', "Gemini's reply was cut off");

  return {
    verdict: VERDICTS[finishReason ?? ''] ?? (FILTERED.test(finishReason ?? '') ? 'filtered' : 'malformed'),
    parts,
    usage,
    details: { finishReason, usageMetadata, modelVersion: last((chunk) => chunk.modelVersion) },
  };
}

/** Joins streamed pieces of text. A signature ends its part, and stays on it. */
function joinText(pieces: Part[]): Part[] {
  const parts: Part[] = [];
  for (const piece of pieces) {
    const previous = parts.at(-1);
    const continues =
      typeof previous?.text === 'string' &&
      typeof piece.text === 'string' &&
      !previous.thoughtSignature &&
      !previous.thought === !piece.thought;
    if (continues) parts[parts.length - 1] = { ...previous, ...piece, text: `${previous.text}${piece.text}` };
    else parts.push(piece);
  }
  return parts;
}
