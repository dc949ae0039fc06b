import { type Retention, type ServiceDefinition, sql } from '@recado/platform';
import type { App } from './app.ts';
import { cancel, inputHandler } from './inputs.ts';
import { migrations } from './migrations.ts';
import { dashboardQueries } from './sessions/dashboard.ts';
import { finishIdleSessions } from './sessions/finish.ts';
import { withLargeEvents } from './sessions/large-events.ts';
import { deleteIfRestored, sessionQueries } from './sessions/queries.ts';
import { expireSessions } from './sessions/retention.ts';
import { summarise } from './sessions/summaries.ts';

export function agentService(apps: App[], retention: Retention): ServiceDefinition<'agent'> {
  return {
    name: 'agent',
    migrations,
    revise: withLargeEvents,

    async erase(tx, owner) {
      await tx.run(sql`delete from agent_sessions where owner = ${owner}`);
      await tx.run(sql`delete from agent_state where owner = ${owner}`);
    },

    behaviour: (context) => ({
      facts: {
        'input.accepted': inputHandler(apps, context),
        'summary.due': { run: (task) => summarise(task, apps, context) },
        'cancel.requested': { atOnce: (tx, request) => cancel(tx, context, request) },
        'session.deleted': { atOnce: deleteIfRestored },
      },
      queries: { ...sessionQueries(apps, context), ...dashboardQueries(context) },
      periodicJobs: {
        'finish-idle-session': finishIdleSessions(context),
        'expire-session': expireSessions(context, retention),
      },
    }),
  };
}
