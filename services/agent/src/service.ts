import type { Retention, ServiceDefinition } from '@recado/platform';
import type { App } from './app.ts';
import { cancel, inputHandler } from './inputs.ts';
import { migrations } from './migrations.ts';
import { configParts } from './missing-config.ts';
import { dashboardQueries } from './sessions/dashboard.ts';
import { deleteIfRestored, forgottenHandler, redactionHandler } from './sessions/deletion.ts';
import { finishIdleSessions } from './sessions/finish.ts';
import { announceStoredHandoffs } from './sessions/handoff.ts';
import { sessionQueries } from './sessions/queries.ts';
import { finishedByReference } from './sessions/replay.ts';
import { summarise } from './sessions/summaries.ts';
import { sessionTables } from './sessions/tables.ts';

export function agentService(apps: App[], retention: Retention): ServiceDefinition<'agent'> {
  return {
    name: 'agent',
    migrations,
    tables: sessionTables,
    retention,
    references: { 'session.finished': finishedByReference },

    behaviour(context) {
      context.outages.provide(apps.flatMap(configParts));
      return {
        facts: {
          'input.accepted': inputHandler(apps, context),
          'summary.due': { run: (task) => summarise(task, apps, context) },
          'cancel.requested': { atOnce: (tx, request) => cancel(tx, context, request) },
          'session.deleted': { atOnce: (tx, deleted) => deleteIfRestored(tx, context, deleted) },
          'session.forgotten': forgottenHandler,
          'redaction.due': redactionHandler,
        },
        queries: { ...sessionQueries(apps, context), ...dashboardQueries(context) },
        periodicJobs: {
          'finish idle session': finishIdleSessions,
          'announce stored hand-off': announceStoredHandoffs,
        },
      };
    },
  };
}
