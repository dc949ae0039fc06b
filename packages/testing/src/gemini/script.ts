import type { GeminiPart, GeminiRequest } from './rules.ts';

export type Reply =
  /** A null finish reason is a stream that is cut between two frames. The last frame waits for `heldUntil`. */
  | { parts: GeminiPart[]; finishReason?: string | null; cachedTokens?: number; heldUntil?: Promise<void> }
  | { blockReason: string }
  | Failure;

export interface Failure {
  status: number;
  /** Google's word for the status, such as `FAILED_PRECONDITION`. */
  reason?: string;
  message?: string;
  retryDelay?: string;
  quotaId?: string;
}

export interface Asked {
  request: GeminiRequest;
  model: string;
  /** The user's latest message. */
  message: string;
  /** What tools have returned since that message. */
  results: unknown[];
  toolsOff: boolean;
}

export type Script = (asked: Asked) => Reply | Promise<Reply>;

export const say = (text: string): Reply => ({ parts: [{ text }] });
export const call = (name: string, args?: unknown): Reply => ({ parts: [{ functionCall: { name, args } }] });

export const resultsIn = (contents: GeminiRequest['contents']): unknown[] =>
  contents.flatMap(({ parts }) =>
    parts.flatMap((part) => (part.functionResponse ? [part.functionResponse.response] : [])),
  );

export function askedIn(request: GeminiRequest, model: string): Asked {
  const start = request.contents.findLastIndex(
    ({ role, parts }) => role === 'user' && !parts[0]?.functionResponse,
  );
  return {
    request,
    model,
    message: request.contents[start]?.parts.findLast((part) => part.text)?.text ?? '',
    results: resultsIn(request.contents.slice(start)),
    toolsOff: request.toolConfig?.functionCallingConfig?.mode === 'NONE',
  };
}

/** A prompt's contents without Recado's notes, which hold the time. */
export const withoutNotes = ({ contents }: GeminiRequest): GeminiRequest['contents'] =>
  contents.map((content) => ({
    ...content,
    parts: content.parts.filter(({ text }) => !text?.startsWith('⟦')),
  }));
