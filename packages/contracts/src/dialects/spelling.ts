// Python ADK saves snake_case. Only ADK's own fields are respelled: unknown fields, nulls and bytes stay as they came.
import { isJsonObject, type JsonObject } from '../json.ts';

const names = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

/** Fields whose keys are the user's. */
const OPAQUE = names(`state stateDelta artifactDelta args response customMetadata agentState output
  requestedAuthConfigs requestedToolConfirmations setModelResponse partMetadata payload`);

/** The fields of Event, EventActions, EventCompaction and Part that have two spellings. */
const TWO_SPELLINGS = names(`invocationId longRunningToolIds nodeInfo isolationScope turnComplete finishReason
  errorCode errorMessage customMetadata usageMetadata groundingMetadata citationMetadata modelVersion interactionId
  inputTranscription outputTranscription liveSessionResumptionUpdate liveSessionId goAway turnCompleteReason
  voiceActivity avgLogprobs logprobsResult cacheMetadata environmentId
  stateDelta artifactDelta skipSummarization transferToAgent requestedAuthConfigs requestedToolConfirmations
  agentState endOfAgent rewindBeforeInvocationId renderUiWidgets setModelResponse
  startTimestamp endTimestamp compactedContent
  thoughtSignature functionCall functionResponse inlineData fileData executableCode codeExecutionResult
  videoMetadata mediaResolution partMetadata toolCall toolResponse`);

/** Fields that are spelled one way, and hold some of those above. */
const HOLDERS = names('content parts actions compaction');

/** An event in camelCase. One that already is comes back equal. */
export const inCamelCase = (event: unknown): unknown => respell(event, false);

/** `every` is true inside a field that came in snake_case: all keys there are ADK's, and are respelled. */
function respell(value: unknown, every: boolean): unknown {
  if (Array.isArray(value)) return value.map((item) => respell(item, every));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.keys(value).map((key) => respellField(value, key, every)));
}

function respellField(object: JsonObject, key: string, every: boolean): [string, unknown] {
  const camel = key.replace(/(?<=[a-z\d])_([a-z\d])/g, (_, letter: string) => letter.toUpperCase());
  const renamed = camel !== key && (every || TWO_SPELLINGS.has(camel)) && !Object.hasOwn(object, camel);
  const enter = !OPAQUE.has(camel) && (every || renamed || HOLDERS.has(key));
  return [renamed ? camel : key, enter ? respell(object[key], every || renamed) : object[key]];
}
