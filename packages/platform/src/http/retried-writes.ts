// For a write that must not fail its request, nor hold it for long, when the database or ingest is away.
import { setTimeout as sleep } from 'node:timers/promises';
import type { FastifyInstance } from 'fastify';
import pTimeout from 'p-timeout';
import type { Log } from '../log.ts';

/** It must be safe to repeat. */
type Write = () => Promise<unknown>;

const WAIT_MS = 2_000;
const PAUSE_MS = 1_000;
const MAX_WAITING = 10_000;

/** Gives a function that waits briefly for a write. One that fails is kept in memory, and tried until the server closes. */
export function retriedWrites(
  server: FastifyInstance,
  what: string,
  log: Log,
): (write: Write) => Promise<void> {
  const waiting: Write[] = [];
  let isClosed = false;
  const reportLost = (count: number): void =>
    log.error({ count }, `${what} could not be stored, and are lost`);
  server.addHook('onClose', async () => {
    isClosed = true;
    if (waiting.length > 0) reportLost(waiting.length);
  });

  async function drain(): Promise<void> {
    for (let write = waiting[0]; write && !isClosed; write = waiting[0]) {
      await write().catch(() => {
        waiting.push(write);
        return sleep(PAUSE_MS, undefined, { ref: false });
      });
      waiting.shift();
    }
  }

  function keep(write: Write, err: unknown): void {
    if (isClosed || waiting.length >= MAX_WAITING) reportLost(1);
    else if (waiting.push(write) === 1) {
      log.warn({ err }, `${what} cannot be stored now, and are kept in memory`);
      void drain();
    }
  }

  return async (write) => {
    const writing = write().catch((err: unknown) => keep(write, err));
    await pTimeout(writing, { milliseconds: WAIT_MS, message: false });
  };
}
