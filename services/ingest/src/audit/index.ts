// The way in to the audit trail. An entry is only ever added, and knows its user by a hash. The ids themselves are in
// a second table, whose rows are the user's data, so an erasure takes the names and leaves the entries.
import type { QueryHandlers, ServiceContext, Table } from '@recado/platform';
import { DAY_MS } from '@recado/text';
import { findEntries } from './find.ts';
import { auditRecorder, saveAliases } from './record.ts';

export { auditRecorder, findEntries, saveAliases };

const KEPT_DAYS = 400;
const prune = { age: 'recorded_at', afterMs: KEPT_DAYS * DAY_MS };

export const auditTables: Table[] = [
  // An entry names its app, and outlives it.
  { name: 'ingest_audit', belongsTo: 'nobody', prune },
  { name: 'ingest_audit_names', belongsTo: 'user', prune, expiry: { age: 'recorded_at' }, export: 'derived' },
  { name: 'ingest_audit_aliases', belongsTo: 'nobody', prune },
];

export function auditQueries(ingest: ServiceContext): QueryHandlers<'ingest', 'audit.record' | 'audit.find'> {
  const record = auditRecorder(ingest);
  return {
    async 'audit.record'(entry) {
      await record(entry);
    },
    'audit.find': (filter) => findEntries(ingest.db, filter),
  };
}
