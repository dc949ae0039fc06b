import { messageOf } from '@recado/text';
import pino, { type Logger } from 'pino';

export type Log = Logger;

/** JSON lines on standard error, which leaves standard output to the commands. */
export function createLog(level: string): Log {
  return pino({ level, serializers: { err: describeError } }, pino.destination({ dest: 2, sync: true }));
}

/** Drivers attach statements and their values to errors, so only the message and the stack are logged. */
function describeError(error: unknown): { message: string; stack?: string } {
  const frames = error instanceof Error ? error.stack?.match(/^\s+at .*/gm) : undefined;
  return { message: messageOf(error), stack: frames?.join('\n') };
}
