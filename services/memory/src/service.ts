import { type Retention, type ServiceDefinition, sql } from '@recado/platform';
import { rowMigrations } from './archive/migration.ts';
import { archiveQueries } from './archive/queries.ts';
import { findRows, reindexRow } from './archive/reindex.ts';
import { expireImports, expireRows } from './archive/retention.ts';
import { claimRowsJob, eraseRows } from './archive/rows.ts';
import { eraseScope } from './index/keywords.ts';
import { replaceDocument } from './knowledge/documents.ts';
import { migrations } from './migrations.ts';
import { announce, keepRecord, remember } from './profile/facts.ts';
import { journal, profileMigrations } from './profile/journal.ts';
import { type Learner, learn } from './profile/learn.ts';
import { readProfile } from './profile/read.ts';
import { restore, restoreMigrations } from './restore.ts';
import { searchQueries } from './search/queries.ts';
import { upgradeIndex } from './upgrade.ts';

/** `learners` is by app. */
export function memoryService(
  retention: Retention,
  learners: ReadonlyMap<string, Learner>,
): ServiceDefinition<'memory'> {
  return {
    name: 'memory',
    migrations: { ...rowMigrations, ...migrations, ...profileMigrations, ...restoreMigrations },

    async erase(tx, owner) {
      await eraseRows(tx, owner);
      await tx.run(sql`delete from memory_events where owner = ${owner}`);
      await eraseScope(tx, owner);
      await journal.erase(tx, owner);
    },

    behaviour: (context) => ({
      facts: {
        'session.finished': { run: (task) => remember(task, context, learners.has(task.data.app)) },
        'session.imported': { run: (task) => remember(task, context, learners.has(task.data.app)) },
        'profile.due': { run: (task) => learn(task, learners.get(task.data.app), context, retention) },
        'profile.recorded': { run: (task) => keepRecord(task, context) },
        'reindex.requested': { run: (task) => findRows(task, context) },
        'row.found': {
          run: (task) => reindexRow(task, context.db).then(() => announce(context, task.data.owner)),
        },
        'document.changed': { run: replaceDocument },
      },
      queries: {
        ...searchQueries(context),
        ...archiveQueries(context),
        'profile.read': async ({ history, ...user }) => ({
          entries: await readProfile(context, user, history),
        }),
      },
      periodicJobs: {
        'claim-rows': claimRowsJob(context.db),
        'restore-knowledge': restore(context, 'knowledge.restore'),
        'restore-profiles': restore(context, 'profile.restore'),
        'tidy-profiles': journal.tidy(context.db, retention),
        'upgrade-index': upgradeIndex(context.db),
        'expire-rows': expireRows(context, retention),
        'expire-imports': expireImports(context, retention),
      },
    }),
  };
}
