import { type ServiceDefinition, sql } from '@recado/platform';
import { archiveEvents } from './archive.ts';
import { replaceDocument } from './knowledge.ts';
import { migrations } from './migrations.ts';
import { searchQueries } from './search/queries.ts';

export function memoryService(): ServiceDefinition<'memory'> {
  return {
    name: 'memory',
    migrations,

    // A user's key is also the scope of their passages. A document's is not, so its old version stays
    // searchable until the new one replaces it.
    async erase(tx, owner) {
      await tx.run(sql`delete from agent_memories where owner = ${owner}`);
      await tx.run(sql`delete from memory_events where owner = ${owner}`);
      await tx.run(sql`delete from memory_passages where scope = ${owner}`);
      await tx.run(sql`delete from memory_postings where scope = ${owner}`);
    },

    behaviour: (context) => ({
      facts: {
        'session.finished': { run: (task) => archiveEvents(task, context.db) },
        'session.imported': { run: (task) => archiveEvents(task, context.db) },
        'document.changed': { run: replaceDocument },
      },
      queries: searchQueries(context),
    }),
  };
}
