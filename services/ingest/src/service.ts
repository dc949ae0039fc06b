import { type ServiceDefinition, sql } from '@recado/platform';
import { recordOutcome } from './messages.ts';
import { migrations } from './migrations.ts';

export function ingestService(): ServiceDefinition<'ingest'> {
  return {
    name: 'ingest',
    migrations,

    async erase(tx, owner) {
      await tx.run(sql`delete from ingest_messages where owner = ${owner}`);
      await tx.run(sql`delete from ingest_sequences where owner = ${owner}`);
    },

    behaviour: ({ bus }) => ({
      facts: { 'turn.ended': { run: (task) => task.complete((tx) => recordOutcome(tx, bus, task.data)) } },
      queries: {},
    }),
  };
}
