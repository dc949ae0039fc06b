import { type Answer, type Ask, type AuditEntry, Refusal, type UserIds } from '@recado/contracts';
import { type Sql, sql } from '@recado/platform';
import { resolveUser } from '../identities/store.ts';
import { subjectOf } from './record.ts';

type Row = { seq: number; recordedAt: number; actor: string } & Record<string, unknown>;

export async function findEntries(
  db: Sql,
  { app, user, staffId, action, since, before, limit }: Ask<'audit.find'>,
): Promise<Answer<'audit.find'>> {
  if (user && !app) throw new Refusal('invalid-request', "To find a user's entries, name their app too.");
  const subjects = app && user && (await subjectsOf(db, { app, user }));
  const conditions = [
    sql`true`,
    app && sql`entry.app = ${app}`,
    subjects && sql`subject = any(${subjects})`,
    staffId && sql`staff_id = ${staffId}`,
    action && sql`action = ${action}`,
    since && sql`entry.recorded_at > ${since}`,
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

async function subjectsOf(db: Sql, ids: UserIds): Promise<string[]> {
  const erased = await db.all<{ subject: string }>(
    sql`select subject from ingest_audit_aliases where alias = ${subjectOf(ids)}`,
  );
  return [subjectOf(ids), subjectOf(await resolveUser(db, ids)), ...erased.map(({ subject }) => subject)];
}

function toEntry({ seq: _seq, recordedAt, actor, ...columns }: Row): AuditEntry {
  const given = Object.entries(columns).filter(([, value]) => value !== null);
  return { at: new Date(recordedAt).toISOString(), by: actor, ...Object.fromEntries(given) } as AuditEntry;
}
