import { messageOf } from '@recado/text';
import pino, { type Logger } from 'pino';
import { isAway } from './database/away.ts';

export type Log = Logger;

const QUOTE = '\nIt said: ';

/** A receiver's words may repeat the message that it refused, so they are stored, but left out of logs and problems. */
export const withQuote = (failure: string, said: string): string => failure + QUOTE + said;
export const withoutQuote = (failure: string): string => failure.split(QUOTE, 1).join();

/** JSON lines on standard error, which leaves standard output to the commands. */
export function createLog(level: string): Log {
  return pino({ level, serializers: { err: describeError } }, pino.destination({ dest: 2, sync: true }));
}

/**
 * Drivers attach statements and their values to errors, so only the message and the stack are logged. The stack is left
 * out while a database is away, since every routine then fails, and none by a fault of its own.
 */
export function describeError(error: unknown): { message: string; stack?: string } {
  const frames = error instanceof Error && !isAway(error) ? error.stack?.match(/^\s+at .*/gm) : undefined;
  return { message: withoutQuote(messageOf(error)), stack: frames?.join('\n') };
}
