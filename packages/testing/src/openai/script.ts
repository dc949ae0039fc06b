import { randomBytes } from 'node:crypto';
import type { OpenAiRequest } from './rules.ts';

export type Reply =
  /** Each delta is sent as it is, in a chunk of its own. A null finish reason is a stream that is cut. */
  | { deltas: object[]; finishReason?: string | null; usage?: object }
  | { status: number; message?: string; code?: string; headers?: Record<string, string> };

export interface Asked {
  request: OpenAiRequest;
  /** The user's latest message, if it is only text. */
  message: string;
  /** What tools have returned since that message. */
  results: unknown[];
}

export type Script = (asked: Asked) => Reply | Promise<Reply>;

const pieces = (text: string): string[] => text.match(/.{1,16}/gsu) ?? [];

export const textDeltas = (text: string): object[] => pieces(text).map((content) => ({ content }));

/** As OpenAI streams a call: its id and name, and then its arguments in pieces. */
export function callDeltas(
  name: string,
  json: string,
  id = `call_${randomBytes(12).toString('hex')}`,
): object[] {
  const fragments = [
    { id, type: 'function', function: { name, arguments: '' } },
    ...pieces(json).map((piece) => ({ function: { arguments: piece } })),
  ];
  return fragments.map((fragment) => ({ tool_calls: [{ index: 0, ...fragment }] }));
}

export const say = (text: string): Reply => ({ deltas: textDeltas(text) });

export const call = (name: string, args: unknown): Reply => ({
  deltas: callDeltas(name, JSON.stringify(args)),
  finishReason: 'tool_calls',
});

export function askedIn(request: OpenAiRequest): Asked {
  const [message, ...since] = request.messages.slice(
    request.messages.findLastIndex(({ role }) => role === 'user'),
  );
  return {
    request,
    message: typeof message?.content === 'string' ? message.content : '',
    results: since.filter(({ role }) => role === 'tool').map(({ content }) => JSON.parse(String(content))),
  };
}
