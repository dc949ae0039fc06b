import { type Retention, type ServiceDefinition, sql } from '@recado/platform';
import { archiveEvents } from './archive/archive.ts';
import { keepHead } from './archive/imports.ts';
import { rowMigrations } from './archive/migration.ts';
import { archiveQueries } from './archive/queries.ts';
import { findRows, reindexRow } from './archive/reindex.ts';
import { expireImports, expireRows } from './archive/retention.ts';
import { claimRowsChore, eraseRows } from './archive/rows.ts';
import { eraseScope } from './index/keywords.ts';
import { replaceDocument } from './knowledge/documents.ts';
import { restoreKnowledge, restoreMigrations } from './knowledge/restore.ts';
import { migrations } from './migrations.ts';
import { searchQueries } from './search/queries.ts';
import { upgradeIndex } from './upgrade.ts';

export function memoryService(retention: Retention): ServiceDefinition<'memory'> {
  return {
    name: 'memory',
    migrations: { ...rowMigrations, ...migrations, ...restoreMigrations },

    async erase(tx, owner) {
      await eraseRows(tx, owner);
      await tx.run(sql`delete from memory_events where owner = ${owner}`);
      await eraseScope(tx, owner);
    },

    behaviour: (context) => ({
      facts: {
        'session.finished': { run: (task) => archiveEvents(task, context.db) },
        'session.imported': { run: (task) => keepHead(task).then(() => archiveEvents(task, context.db)) },
        'reindex.requested': { run: (task) => findRows(task, context) },
        'row.found': { run: (task) => reindexRow(task, context.db) },
        'document.changed': { run: replaceDocument },
      },
      queries: { ...searchQueries(context), ...archiveQueries(context) },
      chores: {
        'claim-rows': claimRowsChore(context.db),
        'restore-knowledge': restoreKnowledge(context),
        'upgrade-index': upgradeIndex(context.db),
        'expire-rows': expireRows(context, retention),
        'expire-imports': expireImports(context, retention),
      },
    }),
  };
}
