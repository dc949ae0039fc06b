import { until } from '@recado/testing';
import { expect, test } from 'vitest';
import { localTransport } from '../src/bus/local.ts';
import { Bus, createLog } from '../src/index.ts';

test.each([
  ['leaves', 60_000, (aborter) => aborter.abort()],
  ['runs out of time', 50, () => {}],
])('long work on a query stops when its asker %s', async (_, timeoutMs, leave) => {
  const bus = new Bus(localTransport(), createLog('silent'));
  const work = { steps: 0, hasStopped: false };
  bus.answer('knowledge.search', async (_question, asker) => {
    try {
      for (; ; work.steps++) await new Promise(setImmediate).then(asker.throwIfGone);
    } finally {
      work.hasStopped = true;
    }
  });
  const aborter = new AbortController();
  const asking = bus.ask('knowledge.search', { app: 'a', query: 'q', limit: 1 }, timeoutMs, aborter.signal);
  const refused = expect(asking).rejects.toMatchObject({ code: 'unavailable' });
  await until('it is under way', () => work.steps > 0 || work.hasStopped);
  leave(aborter);

  await until('it has stopped', () => work.hasStopped);
  await refused;
});
