import {
  contextIn,
  type Event,
  encodeJson,
  isFromSubAgent,
  marksOf,
  type Part,
  partsOf,
} from '@recado/contracts';
import type { Prompt } from '@recado/models';
import { splitResult } from '../tools/results.ts';
import { briefingNotes } from './briefing.ts';

/** A larger tool result is stored whole, and shown to the model up to here. */
export const MAX_RESULT_CHARS = 20_000;

const BYTES_PER_TOKEN = 4;
const TOKENS_PER_PART = 4;
/** The note that says when an input was sent, which `forModel` makes from the `time` mark. */
const TOKENS_PER_NOTE = 28;
/** The placeholder for an attachment that has been dropped from the prompt. */
const TOKENS_PER_PLACEHOLDER = 16;
/** Stored bytes count a little towards the budget, so that reading a window never loads unlimited attachments. */
const STORED_CHARS_PER_TOKEN = 8_192;

/** About what Gemini, OpenAI and Claude charge for an image of any size, since they scale it down. */
const IMAGE_TOKENS = 1_200;
/** Gemini's rates, at the bit rates of a voice note and of a phone's video, and a page of a PDF at 50 kB. */
const BYTES_PER_TOKEN_BY_TYPE: Record<string, number> = {
  text: BYTES_PER_TOKEN,
  audio: 125,
  video: 1_000,
  application: 50,
};

/** Cached, because each model call estimates every event of the window several times. */
const estimates = new WeakMap<Event, number>();

/**
 * A rough size of the event's text in the app's prompt. It needs no tokenizer, and so is the same for every model.
 * Attachments are counted separately, and get the tokens that the text leaves.
 */
export function estimateTokens(event: Event): number {
  if (isFromSubAgent(event)) return 0;
  const known = estimates.get(event);
  if (known !== undefined) return known;
  const { time, delivery } = marksOf(event);
  const frame = (time || delivery ? TOKENS_PER_NOTE : 1) + Math.ceil(textTokens(delivery?.words ?? ''));
  const parts = [...briefingNotes(marksOf(event).briefing), ...partsOf(event)];
  const tokens = parts.reduce((sum, part) => sum + Math.ceil(tokensIn(part)) + TOKENS_PER_PART, frame);
  estimates.set(event, tokens);
  return tokens;
}

export const textTokens = (text: string): number => Buffer.byteLength(text) / BYTES_PER_TOKEN;

/** A rough size of a whole request, with its attachments. */
export function promptTokens({ instruction, tools, contents }: Prompt): number {
  return contents
    .flatMap(({ parts }) => parts)
    .map((part) => (part.inlineData || part.fileData ? attachmentTokens(part) : tokensIn(part)))
    .reduce((sum, tokens) => sum + tokens, textTokens(instruction + encodeJson(tools)));
}

function tokensIn(part: Part): number {
  const context = contextIn(part);
  if (context) return textTokens(context);
  if (part.inlineData || part.fileData)
    return TOKENS_PER_PLACEHOLDER + base64Size(part) / STORED_CHARS_PER_TOKEN;
  if (!part.functionResponse) return textTokens(part.text ?? encodeJson(part.functionCall));

  const { json, attachments } = splitResult(part.functionResponse.response);
  const text = encodeJson({ ...part.functionResponse, response: json }).slice(0, MAX_RESULT_CHARS);
  return attachments.reduce((sum, attachment) => sum + tokensIn(attachment), textTokens(text));
}

/** In base64, as it is stored and sent. */
export const base64Size = (attachment: Part): number => attachment.inlineData?.data?.length ?? 0;

/** An attachment that is sent by URI has no known size, and counts as an image. */
export function attachmentTokens(attachment: Part): number {
  const bytesPerToken = BYTES_PER_TOKEN_BY_TYPE[attachment.inlineData?.mimeType?.split('/')[0] ?? ''];
  return bytesPerToken ? Math.ceil((base64Size(attachment) * 0.75) / bytesPerToken) : IMAGE_TOKENS;
}
