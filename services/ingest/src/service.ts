import { type Retention, type ServiceDefinition, sql } from '@recado/platform';
import { dashboardQueries } from './api/dashboard/queries.ts';
import type { Channels } from './channels/channel.ts';
import { fetchHandler } from './channels/fetch.ts';
import { expireConversations } from './channels/retention.ts';
import { keptHandler } from './inputs/accept.ts';
import { keepTranscripts, replayQueries, withKnownOutcome } from './inputs/replay.ts';
import { expireMessages } from './inputs/retention.ts';
import { restoreQuery } from './knowledge/documents.ts';
import { migrations } from './migrations.ts';
import { deliveryHandler } from './replies/deliver.ts';
import { recordOutcome, recordWords } from './replies/release.ts';
import { journal, profileQueries } from './users/profile.ts';
import { openWait } from './waits/calls.ts';
import { clock } from './waits/end.ts';
import { changesHandler } from './waits/triggers.ts';

export function ingestService(retention: Retention, channels: Channels): ServiceDefinition<'ingest'> {
  return {
    name: 'ingest',
    migrations,
    revise: withKnownOutcome,

    async erase(tx, owner) {
      for (const table of [
        'messages',
        'sequences',
        'deliveries',
        'conversations',
        'waits',
        'journal',
        'contacts',
        'sends',
      ])
        await tx.run(sql`delete from ${sql.id(`ingest_${table}`)} where owner = ${owner}`);
    },

    behaviour(given) {
      const context = { ...given, channels };
      return {
        facts: {
          'reply.written': { atOnce: recordWords },
          'turn.ended': { atOnce: (tx, ended) => recordOutcome(tx, context.bus, ended) },
          'message.transcribed': { atOnce: keepTranscripts },
          'waits.changed': changesHandler(context),
          'inputs.kept': keptHandler(context),
          'profile.learned': { atOnce: (tx, lesson) => journal.keep(tx, lesson) },
          'fetch.due': fetchHandler(channels, context),
          'reply.due': deliveryHandler(channels, context),
        },
        queries: {
          ...dashboardQueries(Object.keys(retention), context),
          ...replayQueries(context),
          ...restoreQuery(context),
          ...profileQueries(context),
          'wait.open': (wait) => openWait(context, wait),
        },
        periodicJobs: {
          'expire-messages': expireMessages(context, retention),
          'expire-conversation': expireConversations(context, retention),
          'tidy-profiles': journal.tidy(context.db, retention),
          'end-due-waits': clock(context),
        },
      };
    },
  };
}
