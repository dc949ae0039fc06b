import { type PreparedApps, type ServiceDefinition, withApp } from '@recado/platform';
import type { App } from './app.ts';
import { cancel, inputHandler } from './inputs.ts';
import { migrations } from './migrations.ts';
import { toolParts } from './missing-config.ts';
import { playbackQueries } from './playback/queries.ts';
import { dashboardQueries } from './sessions/dashboard.ts';
import { deleteIfRestored, forgottenHandler, redactionHandler } from './sessions/deletion.ts';
import { finishIdleSessions } from './sessions/finish.ts';
import { announceStoredHandoffs } from './sessions/handoff.ts';
import { sessionQueries } from './sessions/queries.ts';
import { finishedByReference } from './sessions/replay.ts';
import { summarise } from './sessions/summaries.ts';
import { sessionTables } from './sessions/tables.ts';

export function agentService(apps: PreparedApps<App>): ServiceDefinition<'agent'> {
  return {
    name: 'agent',
    migrations,
    tables: sessionTables,
    partsOf(name) {
      const app = apps.peek(name);
      return app ? toolParts(app) : [];
    },
    references: { 'session.finished': finishedByReference },

    behaviour(context) {
      return {
        facts: {
          'input.accepted': inputHandler(apps, context),
          'summary.due': {
            run: (task) => withApp(apps, task.data, context, (app) => summarise(task, app, context)),
          },
          'cancel.requested': { atOnce: (tx, request) => cancel(tx, context, request) },
          'session.deleted': { atOnce: (tx, deleted) => deleteIfRestored(tx, context, deleted) },
          'session.forgotten': forgottenHandler,
          'redaction.due': redactionHandler,
        },
        queries: {
          'apps.checkTurns': apps.check,
          ...sessionQueries(apps, context),
          ...dashboardQueries(context),
          ...playbackQueries(apps, context),
        },
        periodicJobs: {
          'finish idle session': finishIdleSessions,
          'announce stored hand-off': announceStoredHandoffs,
        },
      };
    },
  };
}
