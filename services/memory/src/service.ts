import { type PreparedApps, type ServiceDefinition, withApp } from '@recado/platform';
import { archiveQueries } from './archive/queries.ts';
import { findRows, reindexRow } from './archive/reindex.ts';
import { claimRowsJob } from './archive/rows.ts';
import { archiveTables } from './archive/tables.ts';
import { indexTables, passagesByReference } from './index/keywords.ts';
import { documentsTable, replaceDocument } from './knowledge/documents.ts';
import { migrations } from './migrations.ts';
import { announce, keepRecord, remember } from './profile/facts.ts';
import { journal } from './profile/journal.ts';
import { type Learner, learn } from './profile/learn.ts';
import { readProfile } from './profile/read.ts';
import { searchQueries } from './search/queries.ts';

/** An app that learns no profiles has a null learner. */
export function memoryService(learners: PreparedApps<Learner | null>): ServiceDefinition<'memory'> {
  return {
    name: 'memory',
    migrations,
    tables: [...archiveTables, ...indexTables, journal.declaration, documentsTable],
    references: { 'passages.indexed': passagesByReference, 'profile.learned': journal.byReference },

    behaviour(context) {
      /** An app that this copy lacks may have `profile` in the next one. */
      const mayLearn = (app: string): boolean => context.apps.get(app)?.hasProfile ?? true;
      return {
        facts: {
          'session.finished': { run: (task) => remember(task, context, mayLearn(task.data.app)) },
          'session.imported': { run: (task) => remember(task, context, mayLearn(task.data.app)) },
          'profile.due': {
            run: (task) => withApp(learners, task.data, context, (learner) => learn(task, learner, context)),
          },
          'profile.recorded': { run: (task) => keepRecord(task, context) },
          'reindex.requested': { run: (task) => findRows(task, context) },
          'reindex.continued': { run: (task) => findRows(task, context) },
          'row.found': {
            run: (task) => reindexRow(task, context.db).then(() => announce(context, task.data.owner)),
          },
          'document.changed': { run: replaceDocument },
        },
        queries: {
          ...searchQueries(context),
          ...archiveQueries(context),
          'apps.checkProfile': learners.check,
          'memory.isBusy': ({ lane }) => context.store.isBusy(lane),
          'profile.read': async ({ history, ...user }) => ({
            entries: await readProfile(context, user, history),
          }),
        },
        periodicJobs: { 'claim rows': claimRowsJob(context.db) },
      };
    },
  };
}
