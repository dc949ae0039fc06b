import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { generateWithTimeout } from '../src/turn/middleware/deadline.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** How a call ends whose model sends a chunk without text after each pause, and then answers. */
async function endingAfter(pauses) {
  const model = {
    name: 'slow',
    async generate(_prompt, { signal, onChunk }) {
      for (const seconds of pauses) {
        await vi.advanceTimersByTimeAsync(seconds * 1000);
        signal.throwIfAborted();
        onChunk('');
      }
      return 'answered';
    },
  };
  const call = { signal: new AbortController().signal, onChunk() {}, silenceSeconds: 60 };
  return generateWithTimeout(model, {}, call).catch(({ fault, message }) => `${fault}: ${message}`);
}

test('any chunk puts the deadline off', async () => {
  expect(await endingAfter([50, 50, 50])).toBe('answered');
  expect(await endingAfter([50, 61])).toBe('unavailable: slow was silent for 60 s');
});

test('a model that never stops is stopped', async () => {
  expect(await endingAfter(Array(20).fill(50))).toBe('unavailable: slow went on for 900 s');
});
