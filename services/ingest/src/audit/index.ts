// The audit trail. An entry is only ever added, and knows its user by a hash. The user's and the session's ids are in
// a second table, whose rows are the user's data, so an erasure takes the names and leaves the entries.
import {
  type Answer,
  type Ask,
  type AuditEntry,
  keyOf,
  type NewAuditEntry,
  Refusal,
  userKey,
} from '@recado/contracts';
import {
  batched,
  type QueryHandlers,
  type ServiceContext,
  type Sql,
  sql,
  type Table,
} from '@recado/platform';
import { DAY_MS } from '@recado/text';

const KEPT_DAYS = 400;
const prune = { age: 'recorded_at', afterMs: KEPT_DAYS * DAY_MS };

export const auditTables: Table[] = [
  { name: 'ingest_audit', belongsTo: 'app', prune },
  { name: 'ingest_audit_names', belongsTo: 'user', prune, expiry: { age: 'recorded_at' }, export: 'derived' },
];

export function auditQueries(ingest: ServiceContext): QueryHandlers<'ingest', 'audit.record' | 'audit.find'> {
  const record = auditRecorder(ingest);
  return {
    'audit.record': (entry) => record(entry).then(() => ({})),
    'audit.find': (filter) => findEntries(ingest.db, filter),
  };
}

const subjectOf = (app: string, user: string): string => keyOf('audit', app, user);

/** Entries that come at the same moment share a commit. */
export const auditRecorder = ({ store }: ServiceContext): ((entry: NewAuditEntry) => Promise<unknown>) =>
  batched((entries: NewAuditEntry[]) =>
    store.transaction(async (tx) => {
      const rows = entries.map(({ id, at, by, staffId, action, app, user, target }) => {
        const subject = app && user && subjectOf(app, user);
        return { key: id, recordedAt: at, actor: by, staffId, action, app, subject, target };
      });
      await tx.insert('ingest_audit', rows, { key: 'key' });
      await addNames(tx, store, entries);
      return entries;
    }),
  );

/** Looking for a user who was erased must not bring their id back. They are named again only once they return. */
async function addNames(tx: Sql, store: ServiceContext['store'], entries: NewAuditEntry[]): Promise<void> {
  const names = entries.flatMap(({ id, at, app, user, session }) =>
    app && user
      ? [{ key: id, owner: userKey({ app, user }), app, userId: user, sessionId: session, recordedAt: at }]
      : [],
  );
  if (names.length === 0) return;
  const owners = names.map(({ owner }) => owner);
  const generations = await store.generations.hold(tx, owners);
  const erased = owners.filter((owner) => generations.get(owner) !== 0);
  const returned = await tx.all<{ owner: string }>(
    sql`select distinct owner from ingest_sequences where owner = any(${erased})`,
  );
  const isKnown = (owner: string): boolean =>
    !erased.includes(owner) || returned.some((row) => row.owner === owner);
  await tx.insert(
    'ingest_audit_names',
    names.filter(({ owner }) => isKnown(owner)),
    { key: 'key' },
  );
}

type Row = { seq: number; recordedAt: number; actor: string } & Record<string, unknown>;

export async function findEntries(
  db: Sql,
  { app, user, staffId, action, before, limit }: Ask<'audit.find'>,
): Promise<Answer<'audit.find'>> {
  if (user && !app) throw new Refusal('invalid-request', "To find a user's entries, name their app too.");
  const conditions = [
    sql`true`,
    app && sql`entry.app = ${app}`,
    app && user && sql`subject = ${subjectOf(app, user)}`,
    staffId && sql`staff_id = ${staffId}`,
    action && sql`action = ${action}`,
    before !== undefined && sql`seq < ${before}`,
  ].filter(Boolean);
  const rows = await db.all<Row>(sql`
    select seq, entry.recorded_at, actor, staff_id, action, entry.app, user_id, session_id, target
    from ingest_audit as entry left join ingest_audit_names using (key)
    where ${sql.join(conditions, ' and ')} order by seq desc limit ${limit + 1}`);
  return {
    entries: rows.slice(0, limit).map(toEntry),
    next: rows.length > limit ? rows[limit - 1]?.seq : undefined,
  };
}

function toEntry({ seq: _seq, recordedAt, actor, ...columns }: Row): AuditEntry {
  const given = Object.entries(columns).filter(([, value]) => value !== null);
  return { at: new Date(recordedAt).toISOString(), by: actor, ...Object.fromEntries(given) } as AuditEntry;
}
