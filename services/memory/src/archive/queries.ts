import { ownerOf, userKey } from '@recado/contracts';
import { type QueryHandlers, type ServiceContext, sql } from '@recado/platform';
import { parseEvents } from './events.ts';
import { readHead } from './imports.ts';
import { claimRows, readRow, sessionOf } from './rows.ts';

type ArchiveQueries = Pick<QueryHandlers<'memory'>, 'archive.list' | 'archive.read' | 'archive.head'>;

export function archiveQueries({ db, store }: ServiceContext): ArchiveQueries {
  return {
    async 'archive.list'(ref) {
      await store.requireGeneration(ownerOf(ref));
      await claimRows(db);
      const imports = await db.all<{ sessionId: string }>(sql`
        select session_id from memory_imports where owner = ${userKey(ref)}`);
      const rows = await db.all<{ id: number; sessionId: string | null }>(sql`
        select id, session_id from agent_memories where owner = ${userKey(ref)} order by coalesce(fact_id, ''), id`);

      const sessions = new Map<string, number[]>([...imports, ...rows].map((row) => [sessionOf(row), []]));
      for (const row of rows) sessions.get(sessionOf(row))?.push(row.id);
      return [...sessions].map(([session, ids]) => ({ session, rows: ids }));
    },

    async 'archive.read'({ row: id, ...ref }) {
      await store.requireGeneration(ownerOf(ref));
      const row = await readRow(db, userKey(ref), id);
      return row ? parseEvents(row) : [];
    },

    async 'archive.head'(ref) {
      await store.requireGeneration(ownerOf(ref));
      return readHead(db, ref);
    },
  };
}
