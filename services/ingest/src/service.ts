import { type Retention, type ServiceDefinition, sql } from '@recado/platform';
import type { Channels } from './channels/channel.ts';
import { deliveryHandler } from './channels/deliver.ts';
import { eraseFromChannels, expireConversations } from './channels/tables.ts';
import { dashboardQueries } from './dashboard.ts';
import { recordOutcome } from './messages.ts';
import { migrations } from './migrations.ts';
import { withKnownOutcome } from './replay.ts';
import { expireMessages } from './retention.ts';

export function ingestService(retention: Retention, channels: Channels): ServiceDefinition<'ingest'> {
  return {
    name: 'ingest',
    migrations,
    reviseForReplay: withKnownOutcome,

    async erase(tx, owner) {
      await tx.run(sql`delete from ingest_messages where owner = ${owner}`);
      await tx.run(sql`delete from ingest_sequences where owner = ${owner}`);
      await eraseFromChannels(tx, owner);
    },

    behaviour: (context) => ({
      facts: {
        'turn.ended': { atOnce: (tx, ended) => recordOutcome(tx, context.bus, ended) },
        'reply.due': deliveryHandler(channels, context),
      },
      queries: dashboardQueries(Object.keys(retention), context),
      chores: {
        'expire messages': expireMessages(context, retention),
        'expire conversations': expireConversations(context, retention),
      },
    }),
  };
}
