import { type Event, encodeJson, isFromSubAgent, marksOf, type Part, partsOf } from '@recado/contracts';
import { splitResult } from '../tools/results.ts';
import { notesOf } from './briefing.ts';

/** A larger tool result is stored whole, and shown to the model up to here. */
export const MAX_RESULT_CHARS = 20_000;

const BYTES_PER_TOKEN = 4;
const TOKENS_PER_PART = 4;
/** The note of when an input was sent, which a logged event has only as a mark. */
const TOKENS_PER_NOTE = 28;
/** The line that stands for an attachment once it has left the prompt. */
const TOKENS_PER_MENTION = 16;
/** A window is read whole, so attachments weigh just enough to keep that read finite. */
const STORED_CHARS_PER_TOKEN = 8_192;

/** About what Gemini, OpenAI and Claude charge for an image of any size, since they scale it down. */
const IMAGE_TOKENS = 1_200;
/** Gemini's rates, at the bit rates of a voice note and of a phone's video, and a page of a PDF at 50 kB. */
const BYTES_PER_TOKEN_OF: Record<string, number> = {
  text: BYTES_PER_TOKEN,
  audio: 125,
  video: 1_000,
  application: 50,
};

/** A turn weighs each event of its window several times for each model call. */
const estimates = new WeakMap<Event, number>();

/**
 * A rough size of the event's words in the app's prompt. It needs no tokenizer, and so is the same for every model.
 * Attachments are counted apart, and get the room that words leave.
 */
export function estimateTokens(event: Event): number {
  if (isFromSubAgent(event)) return 0;
  const known = estimates.get(event);
  if (known !== undefined) return known;
  const frame = marksOf(event).time ? TOKENS_PER_NOTE : 1;
  const parts = [...notesOf(marksOf(event).briefing), ...partsOf(event)];
  const tokens = parts.reduce((sum, part) => sum + Math.ceil(tokensIn(part)) + TOKENS_PER_PART, frame);
  estimates.set(event, tokens);
  return tokens;
}

export const tokensOfText = (text: string): number => Buffer.byteLength(text) / BYTES_PER_TOKEN;

function tokensIn(part: Part): number {
  if (part.inlineData || part.fileData) return TOKENS_PER_MENTION + sizeOf(part) / STORED_CHARS_PER_TOKEN;
  if (!part.functionResponse) return tokensOfText(part.text ?? encodeJson(part.functionCall));

  const { json, attachments } = splitResult(part.functionResponse.response);
  const text = encodeJson({ ...part.functionResponse, response: json }).slice(0, MAX_RESULT_CHARS);
  return attachments.reduce((sum, attachment) => sum + tokensIn(attachment), tokensOfText(text));
}

/** In base64, as it is stored and sent. */
export const sizeOf = (attachment: Part): number => attachment.inlineData?.data?.length ?? 0;

/** One that is sent by its address has no known size, and counts as an image. */
export function attachmentTokens(attachment: Part): number {
  const bytesPerToken = BYTES_PER_TOKEN_OF[attachment.inlineData?.mimeType?.split('/')[0] ?? ''];
  return bytesPerToken ? Math.ceil((sizeOf(attachment) * 0.75) / bytesPerToken) : IMAGE_TOKENS;
}
