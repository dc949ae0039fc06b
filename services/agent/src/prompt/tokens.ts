import { type Event, encodeJson, type Part, partsOf } from '@recado/contracts';
import { isInner } from '../marks.ts';

/** A larger tool result is stored whole, and shown to the model up to here. */
export const MAX_RESULT_CHARS = 20_000;

const BYTES_PER_TOKEN = 4;
const TOKENS_PER_PART = 4;
const MIN_ATTACHMENT_TOKENS = 500;
/** Weighs attachments by size too, so that a window of them stays within what a provider takes in one request. */
const ATTACHMENT_CHARS_PER_TOKEN = 400;

/** A rough size of the event in the app's prompt. It needs no tokenizer, and so is the same for every model. */
export function estimateTokens(event: Event): number {
  if (isInner(event)) return 0;
  return partsOf(event).reduce((sum, part) => sum + Math.ceil(tokensIn(part)) + TOKENS_PER_PART, 1);
}

function tokensIn(part: Part): number {
  if (part.inlineData || part.fileData) {
    return Math.max(MIN_ATTACHMENT_TOKENS, (part.inlineData?.data?.length ?? 0) / ATTACHMENT_CHARS_PER_TOKEN);
  }
  const text = part.functionResponse
    ? encodeJson(part.functionResponse).slice(0, MAX_RESULT_CHARS)
    : (part.text ?? encodeJson(part.functionCall));
  return Buffer.byteLength(text) / BYTES_PER_TOKEN;
}
