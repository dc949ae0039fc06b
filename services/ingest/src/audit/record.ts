import { keyOf, type NewAuditEntry, type UserIds, userKey } from '@recado/contracts';
import { batched, type ServiceContext, type Sql, sql } from '@recado/platform';
import { formsOf, identityIn, nameOf } from '../identities/ids.ts';
import { hasHistory, resolveUser } from '../identities/store.ts';

/** The hash by which an entry is found. It is the same for every way of writing one phone number. */
export function subjectOf({ app, user }: UserIds): string {
  const identity = identityIn(user);
  return keyOf('audit', app, identity ? nameOf(formsOf(identity)[0]) : user);
}

/** An erasure ends the links from a person's other ids to the first, so the trail keeps them as hashes. */
export async function saveAliases(db: Sql, app: string, users: string[]): Promise<void> {
  const [subject = '', ...aliases] = new Set(users.map((user) => subjectOf({ app, user })));
  const rows = aliases.map((alias) => ({
    key: keyOf(alias, subject),
    alias,
    subject,
    recordedAt: Date.now(),
  }));
  await db.insert('ingest_audit_aliases', rows, { key: 'key', set: sql`recorded_at = excluded.recorded_at` });
}

type OfUser = NewAuditEntry & UserIds;
const isOfUser = (entry: NewAuditEntry): entry is OfUser => Boolean(entry.app && entry.user);

/** Entries that come at the same moment share a commit. */
export const auditRecorder = ({ store }: ServiceContext): ((entry: NewAuditEntry) => Promise<unknown>) =>
  batched((given: NewAuditEntry[]) =>
    store.transaction(async (tx) => {
      const entries = await Promise.all(
        given.map((entry) => (isOfUser(entry) ? resolveUser(tx, entry) : entry)),
      );
      const rows = entries.map((entry) => {
        const { id, at, by, staffId, action, app, target } = entry;
        const subject = isOfUser(entry) ? subjectOf(entry) : undefined;
        return { key: id, recordedAt: at, actor: by, staffId, action, app, subject, target };
      });
      await tx.insert('ingest_audit', rows, { key: 'key' });
      await addNames(tx, store, entries.filter(isOfUser));
      return entries;
    }),
  );

/**
 * Looking for a user who was erased must not bring their id back, in any of its spellings. So an id that was erased,
 * or that spells an identity, is stored only while its user has a history.
 */
async function addNames(tx: Sql, store: ServiceContext['store'], entries: OfUser[]): Promise<void> {
  if (entries.length === 0) return;
  const generations = await store.generations.lock(tx, entries.map(userKey));
  const isNamed = await Promise.all(
    entries.map(
      (entry) => (generations.get(userKey(entry)) === 0 && !identityIn(entry.user)) || hasHistory(tx, entry),
    ),
  );
  const names = entries
    .filter((_, index) => isNamed[index])
    .map((entry) => {
      const { id, at, app, user, session } = entry;
      return { key: id, owner: userKey(entry), app, userId: user, sessionId: session, recordedAt: at };
    });
  await tx.insert('ingest_audit_names', names, { key: 'key' });
}
