// Ingest, with an agent that only keeps its inputs, and ends a turn when the test says so.
import { createLog, DEFAULT_TIMING, startService } from '@recado/platform';
import { localTransport } from '@recado/platform/bus/local';
import { EmbeddedPostgres } from '@recado/platform/database/pglite';
import { embeddedQueues } from '@recado/platform/work/queues/pglite';
import { ingestService } from '../src/index.ts';

export async function startIngestAlone(stack, apps, channels, inputs) {
  const postgres = await EmbeddedPostgres.inMemory();
  stack.defer(() => postgres.close());
  const resources = {
    transport: localTransport(),
    queues: await embeddedQueues(postgres),
    apps,
    concurrency: 1,
    timing: { ...DEFAULT_TIMING, sweepMs: 200 },
    log: createLog('silent'),
  };
  const facts = {
    'input.accepted': { atOnce: async (_tx, input) => void inputs.push(input) },
    'cancel.requested': { atOnce: async () => {} },
  };
  const queries = { 'session.delete': async () => ({ doneSeq: 0 }) };
  const idle = { name: 'agent', migrations: {}, tables: [], behaviour: () => ({ facts, queries }) };
  const agent = await startService(idle, { ...resources, db: postgres.database() });
  stack.defer(agent.stop);
  const ingest = await startService(ingestService(apps, channels), { ...resources, db: postgres.database() });
  stack.defer(ingest.stop);
  return { agent, ingest };
}
