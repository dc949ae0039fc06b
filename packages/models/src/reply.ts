// Builds replies with ADK's field names and finish reasons, whichever provider wrote them.
import {
  decodeJson,
  type FunctionCall,
  isJsonObject,
  isTooDeep,
  type JsonObject,
  type Part,
  type Usage,
} from '@recado/contracts';
import type { ModelReply, ToolDeclaration } from './chat.ts';
import { portableName } from './names.ts';

const VERDICTS = { STOP: 'done', MAX_TOKENS: 'truncated', SAFETY: 'filtered', OTHER: 'malformed' } as const;
export type FinishReason = keyof typeof VERDICTS;

export function buildReply(
  parts: Part[],
  { finishReason, usage, modelVersion }: { finishReason: FinishReason; usage?: Usage; modelVersion?: string },
): ModelReply {
  const usageMetadata = usage && {
    promptTokenCount: usage.inputTokens,
    cachedContentTokenCount: usage.cachedTokens,
    candidatesTokenCount: usage.outputTokens,
    totalTokenCount: usage.inputTokens + usage.outputTokens,
  };
  const verdict = isTooDeep(parts) ? 'malformed' : VERDICTS[finishReason];
  return { verdict, parts, usage, details: { finishReason, usageMetadata, modelVersion } };
}

/** Maps a call's portable tool name back to the tool's own. Arguments that are not JSON are kept as they came. */
export function parseCall(
  { id, name, json }: { id?: string; name: string; json: string },
  tools: ToolDeclaration[],
): FunctionCall {
  return {
    id,
    name: tools.find((tool) => portableName(tool.name) === name)?.name ?? name,
    args: json.trim() ? (objectIn(json) ?? json) : {},
  };
}

export function objectIn(json: string): JsonObject | undefined {
  try {
    const value = decodeJson(json);
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
