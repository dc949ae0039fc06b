import { ownerOf } from '@recado/contracts';
import type { Apps, ServiceDefinition } from '@recado/platform';
import { inboxQueries } from './api/dashboard/inbox.ts';
import { dashboardQueries } from './api/dashboard/queries.ts';
import { appEditingQueries, appQueries, appTables, deletionHandler } from './apps/index.ts';
import { auditQueries, auditTables } from './audit/index.ts';
import { receiveHandoff } from './channels/help-desk/handoffs.ts';
import { fetchHandler } from './channels/inbound/fetch.ts';
import { releaseHandler } from './channels/inbound/held.ts';
import type { OpenChannels } from './channels/open.ts';
import { eventsPart, isPosted, postHandler } from './channels/post-events.ts';
import { channelTables } from './channels/tables.ts';
import { eventTables, recordBudgetReached, recordFinish } from './events/index.ts';
import { findLongWaits, returnJob } from './handoffs/clock.ts';
import { handoffsTable } from './handoffs/store.ts';
import { optOutsTable } from './identities/opt-outs.ts';
import { identitiesTable } from './identities/store.ts';
import { storeFile } from './inputs/files.ts';
import { acceptOutreach } from './inputs/initiated.ts';
import { keptHandler } from './inputs/kept.ts';
import {
  cancellationByReference,
  inputByReference,
  keepTranscripts,
  replayQueries,
} from './inputs/replay.ts';
import { inputTables } from './inputs/tables.ts';
import { knowledgeQueries, knowledgeTables, recordQuestion } from './knowledge/index.ts';
import { migrations } from './migrations.ts';
import { outreachJob } from './outreach/pace.ts';
import { outreachQueries } from './outreach/queries.ts';
import { outreachTables } from './outreach/tables.ts';
import { deliveryHandler } from './replies/deliver.ts';
import { deliveriesTable } from './replies/progress.ts';
import { recordOutcome, recordWords } from './replies/record.ts';
import { channelPart } from './replies/sender.ts';
import { expiredHoldsJob } from './replies/status.ts';
import { staffQueries, staffTables } from './staff/index.ts';
import { journal, profileQueries } from './users/profile.ts';
import { revocationsTable } from './users/revocations.ts';
import { temporaryChatsJob } from './users/temporary.ts';
import { secretsTable } from './users/tokens.ts';
import { countsTable } from './visitors/index.ts';
import { openWait, withdrawApprovals } from './waits/calls.ts';
import { dueWaitsJob } from './waits/clock.ts';
import { waitsTable } from './waits/store.ts';
import { changesHandler } from './waits/triggers.ts';

export function ingestService(apps: Apps, channels: OpenChannels): ServiceDefinition<'ingest'> {
  return {
    name: 'ingest',
    migrations,
    tables: [
      identitiesTable,
      optOutsTable,
      ...outreachTables,
      ...inputTables,
      deliveriesTable,
      waitsTable,
      handoffsTable,
      journal.declaration,
      secretsTable,
      revocationsTable,
      countsTable,
      ...knowledgeTables,
      ...channelTables,
      ...staffTables,
      ...auditTables,
      ...eventTables,
      ...appTables,
    ],
    partsOf: (app) => [
      ...[...(channels.get(app)?.keys() ?? [])].map((name) => channelPart(app, name)),
      ...(apps.get(app)?.events ? [eventsPart(app)] : []),
    ],
    references: {
      'input.accepted': inputByReference,
      'cancel.requested': cancellationByReference,
      'profile.recorded': journal.byReference,
    },
    publishIf: { 'event.due': (event) => isPosted(apps, event) },
    beyondReplay: {
      loss: 'The ingest service started with an empty database. Its messages, waits and documents cannot be rebuilt: restore its backup, or restart it to go on without them',
      // With no record of what has been answered, these would fire old triggers and run kept inputs again.
      skip: ['waits.changed', 'inputs.kept'],
    },

    behaviour(given) {
      const context = { ...given, channels };
      return {
        facts: {
          'reply.written': { atOnce: recordWords },
          'turn.ended': {
            async atOnce(tx, { question, ...ended }) {
              if (question) await recordQuestion(tx, ended, question);
              await recordOutcome(tx, context.bus, ended);
            },
          },
          'message.transcribed': { atOnce: keepTranscripts },
          'waits.changed': changesHandler(context),
          'handoff.changed': { atOnce: (tx, change) => receiveHandoff(tx, channels, apps, change) },
          'inputs.kept': keptHandler(context),
          'profile.learned': { atOnce: (tx, lesson) => journal.keep(tx, lesson) },
          'message.held': releaseHandler(context),
          'fetch.due': fetchHandler(channels, context),
          'reply.due': deliveryHandler(channels, context),
          'session.ended': { atOnce: (tx, finish) => recordFinish(tx, apps, finish) },
          'budget.reached': { atOnce: (tx, reached) => recordBudgetReached(tx, apps, reached) },
          'event.due': postHandler(context),
          'deletion.due': deletionHandler(context),
        },
        queries: {
          ...appQueries(context),
          ...appEditingQueries(context),
          ...dashboardQueries(context),
          ...inboxQueries(context, channels),
          ...outreachQueries(context),
          ...knowledgeQueries(context),
          ...replayQueries(context),
          ...profileQueries(context),
          ...staffQueries(context),
          ...auditQueries(context),
          'wait.open': (wait) => openWait(context, wait),
          'file.store': ({ file, ...ref }) =>
            context.store.writeAs(ownerOf(ref), (tx) => storeFile(tx, ref, file)),
          'approvals.withdraw': (which) => withdrawApprovals(context, which),
        },
        periodicJobs: {
          'end due waits': dueWaitsJob(context),
          'expire held words': expiredHoldsJob,
          'send outreach': outreachJob(context, {
            limitsOf: (app, channel) => channels.get(app)?.get(channel)?.limits(),
            start: (tx, recipient) => acceptOutreach(tx, context, recipient),
          }),
          'delete temporary chat': temporaryChatsJob(context),
          'end silent hand-off': returnJob(apps),
        },
        findProblems: ({ handoffMs }) => findLongWaits(context.db.polling, handoffMs),
      };
    },
  };
}
