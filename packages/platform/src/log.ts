import { messageOf } from '@recado/text';
import pino, { type Logger } from 'pino';

export type Log = Logger;

const QUOTE = '\nIt said: ';

/** A receiver's words may repeat the message that it refused, so they are stored, but left out of logs and problems. */
export const withQuote = (failure: string, said: string): string => failure + QUOTE + said;
export const withoutQuote = (failure: string): string => failure.split(QUOTE, 1).join();

/** JSON lines on standard error, which leaves standard output to the commands. */
export function createLog(level: string): Log {
  return pino({ level, serializers: { err: describeError } }, pino.destination({ dest: 2, sync: true }));
}

/** Drivers attach statements and their values to errors, so only the message and the stack are logged. */
function describeError(error: unknown): { message: string; stack?: string } {
  const frames = error instanceof Error ? error.stack?.match(/^\s+at .*/gm) : undefined;
  return { message: withoutQuote(messageOf(error)), stack: frames?.join('\n') };
}
