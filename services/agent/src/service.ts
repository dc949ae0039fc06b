import { sessionKey } from '@recado/contracts';
import { type Retention, type ServiceDefinition, sql } from '@recado/platform';
import type { App } from './app.ts';
import { migrations } from './migrations.ts';
import { dashboardQueries } from './sessions/dashboard.ts';
import { finishIdleSessions, finishSession } from './sessions/finish.ts';
import { sessionQueries } from './sessions/queries.ts';
import { expireSessions } from './sessions/retention.ts';
import { cancelMessages, handBack } from './sessions/store.ts';
import { turnHandler } from './turn/handler.ts';

export function agentService(apps: App[], retention: Retention): ServiceDefinition<'agent'> {
  return {
    name: 'agent',
    migrations,

    async erase(tx, owner) {
      await tx.run(sql`delete from agent_sessions where owner = ${owner}`);
      await tx.run(sql`delete from agent_state where owner = ${owner}`);
    },

    behaviour: (context) => ({
      facts: {
        'message.received': turnHandler(apps, context),
        'finish.requested': {
          run: (task) => task.complete((tx) => finishSession(tx, sessionKey(task.data))),
        },
        'handback.requested': { run: (task) => task.complete((tx) => handBack(tx, sessionKey(task.data))) },
        'cancel.requested': {
          async atOnce(tx, { upToSeq, ...ref }) {
            await context.mailbox.hurry(tx, sessionKey(ref));
            await cancelMessages(tx, ref, upToSeq);
            tx.afterCommit(() => context.bus.notify('cancelled', sessionKey(ref), { upToSeq }));
          },
        },
      },
      queries: { ...sessionQueries(apps, context), ...dashboardQueries(context) },
      chores: {
        'finish idle sessions': finishIdleSessions(context),
        'expire sessions': expireSessions(context, retention),
      },
    }),
  };
}
