import type { GenerateContentResponse } from '@google/genai';
import { type Part, textOf, usageOf } from '@recado/contracts';
import type { GoogleAccess } from '../access.ts';
import type { ChatModel, Generation, ModelReply } from '../chat.ts';
import { googleCredential } from '../credential.ts';
import { ModelError } from '../errors.ts';
import { geminiClient, geminiError, providerName } from './client.ts';
import { GEMINI_READS } from './family.ts';
import { buildRequest } from './request.ts';

const FILTERED = /SAFETY|RECITATION|LANGUAGE|BLOCKLIST|PROHIBITED|SPII|ESCALATION|PUP_|IMAGE/;
const VERDICTS: Record<string, ModelReply['verdict']> = {
  STOP: 'done',
  MAX_TOKENS: 'truncated',
  CONTINUATION: 'truncated',
  MISSING_THOUGHT_SIGNATURE: 'unsigned',
};

export function geminiChat(name: string, access: GoogleAccess, generation: Generation = {}): ChatModel {
  const { models } = geminiClient(access);
  const target = { model: name, generation, isVertex: access.vertex !== undefined };
  return {
    name,
    provider: providerName(access),
    credential: googleCredential(access),
    accepts: (mimeType) => GEMINI_READS.test(mimeType),
    async generate(prompt, { signal, onChunk }) {
      const chunks: GenerateContentResponse[] = [];
      try {
        const request = buildRequest(target, prompt, signal);
        for await (const chunk of await models.generateContentStream(request)) {
          chunks.push(chunk);
          onChunk(textOf(partsIn(chunk)));
        }
      } catch (thrown) {
        const error = geminiError(thrown);
        const isSignatureError = error.fault === 'rejected' && /thought.?signature/i.test(error.message);
        if (!isSignatureError || prompt.earlierVerdicts?.has('unsigned')) throw error;
        return { verdict: 'unsigned', parts: [], details: {} };
      }
      return joinChunks(chunks);
    },
  };
}

const partsIn = (chunk: GenerateContentResponse): Part[] =>
  (chunk.candidates?.[0]?.content?.parts ?? []) as Part[];

function joinChunks(chunks: GenerateContentResponse[]): ModelReply {
  const last = <T>(pick: (chunk: GenerateContentResponse) => T | undefined): T | undefined =>
    chunks.map(pick).findLast((value) => value !== undefined);

  const usageMetadata = last((chunk) => chunk.usageMetadata);
  const {
    promptTokenCount,
    candidatesTokenCount = 0,
    thoughtsTokenCount = 0,
    cachedContentTokenCount,
  } = usageMetadata ?? {};
  const usage =
    usageMetadata &&
    usageOf(promptTokenCount, candidatesTokenCount + thoughtsTokenCount, cachedContentTokenCount);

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
