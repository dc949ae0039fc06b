import type { Owner } from '@recado/contracts';
import { sql, type Table, type Transaction } from '@recado/platform';
import { unindexArchived } from './archive.ts';
import { parseEvents } from './events.ts';
import { publishRowFound } from './reindex.ts';
import { claimRows, idsOf, lockRow, type RowIds } from './rows.ts';

export const archiveTables: Table[] = [
  {
    name: 'agent_memories',
    key: 'id',
    belongsTo: 'user',
    beforeErasure: claimRows,
    app: 'app_name',
    expiry: {
      age: (db, before) =>
        sql`created_at < ${sql.raw(db.dialect === 'mysql' ? 'from_unixtime' : 'to_timestamp')}(${before / 1000})`,
      sessionId: 'session_id',
      remove: removeRow,
    },
    export: 'in sessions',
  },
  { name: 'memory_events', belongsTo: 'user', expiry: { with: 'agent_memories' }, export: 'derived' },
  {
    name: 'memory_imports',
    belongsTo: 'user',
    expiry: { age: 'imported_at', lane: 'session', sessionId: 'session_id' },
    export: 'in sessions',
  },
];

async function removeRow(tx: Transaction, { key: owner, generation }: Owner, id: number): Promise<void> {
  const row = await lockRow(tx, owner, id);
  if (!row) return;
  const ids = idsOf(row);
  await unindexArchived(tx, { ...ids, generation }, parseEvents(row));
  await tx.run(sql`delete from agent_memories where id = ${row.id}`);

  // Other software saves the whole session each time, so its newest row may hold these events too.
  const newest = await tx.first<RowIds>(sql`
    select id, app_name, user_id, session_id from agent_memories
    where owner = ${owner} and session_id = ${row.sessionId} and fact_id is null order by id desc limit 1`);
  if (newest) await publishRowFound(tx, newest, generation);
}
