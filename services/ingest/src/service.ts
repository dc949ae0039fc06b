import { type Retention, type ServiceDefinition, sql } from '@recado/platform';
import { recordOutcome } from './messages.ts';
import { migrations } from './migrations.ts';
import { expireMessages } from './retention.ts';
import { watchQueries } from './watch.ts';

export function ingestService(retention: Retention): ServiceDefinition<'ingest'> {
  return {
    name: 'ingest',
    migrations,

    async erase(tx, owner) {
      await tx.run(sql`delete from ingest_messages where owner = ${owner}`);
      await tx.run(sql`delete from ingest_sequences where owner = ${owner}`);
    },

    behaviour: (context) => ({
      facts: {
        'turn.ended': { run: (task) => task.complete((tx) => recordOutcome(tx, context.bus, task.data)) },
      },
      queries: watchQueries(Object.keys(retention), context),
      chores: { 'expire messages': expireMessages(context, retention) },
    }),
  };
}
