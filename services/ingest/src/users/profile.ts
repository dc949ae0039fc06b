// Ingest keeps every profile's journal, so that memory can be rebuilt with no model call and without losing manual edits.
import {
  entryKey,
  keyOf,
  MAX_ENTRIES,
  type Owner,
  ownerOf,
  type Profile,
  type ProfileRecord,
  Refusal,
  type SessionIds,
  sessionKey,
  type UserIds,
  type UserRef,
  userKey,
} from '@recado/contracts';
import { Journal, type QueryHandlers, type ServiceContext, sql, type Transaction } from '@recado/platform';
import { clean } from '@recado/text';

export const journal = new Journal('ingest', 'profile.recorded');

/** A null text deletes the entry. */
export function editEntry(
  { store }: ServiceContext,
  user: UserIds,
  entry: string,
  text: string | null,
): Promise<void> {
  return store.writeAsCurrent(userKey(user), async (tx, generation) => {
    const head = await nextRecordHead(tx, { ...user, generation }, entryKey(userKey(user), entry));
    if (text === null) return record(tx, { ...head, kind: 'deletion', removes: true });
    await requireUnderLimit(tx, head.owner, head.subject);
    await record(tx, { ...head, kind: 'edit', entry, text: clean(text).trim() });
  });
}

export function forgetSession({ store }: ServiceContext, ids: SessionIds): Promise<void> {
  return store.writeAsCurrent(userKey(ids), async (tx, generation) => {
    const head = await nextRecordHead(tx, { ...ids, generation }, sessionKey(ids));
    await store.discardFacts(tx, { owner: head.owner.key, lane: head.subject, only: 'session.imported' });
    await record(tx, { ...head, kind: 'forgetting', removes: true });
  });
}

/** A subject's records are made one at a time, and each is later than the last, whatever the clocks say. */
async function nextRecordHead(
  tx: Transaction,
  user: UserRef,
  subject: string,
): Promise<Pick<ProfileRecord, 'id' | 'owner' | 'app' | 'subject' | 'at'>> {
  const owner = ownerOf(user);
  await tx.run(sql`select pg_advisory_xact_lock(hashtext(${owner.key}))`);
  const last = (await journal.read(tx, owner, sql`subject = ${subject}`)).at(-1);
  const at = Math.max(Date.now(), (last?.at ?? 0) + 1);
  return { id: keyOf(subject, at), owner, app: user.app, subject, at };
}

async function requireUnderLimit(
  tx: Transaction,
  { key, generation }: Owner,
  subject: string,
): Promise<void> {
  const { others } = await tx.one<{ others: number }>(sql`
    select count(distinct subject) as others from ${journal.table}
    where owner = ${key} and generation = ${generation} and kind = 'edit' and subject <> ${subject}`);
  if (others >= MAX_ENTRIES)
    throw new Refusal(
      'too-large',
      `People have written ${MAX_ENTRIES} entries in this profile. Delete one first.`,
    );
}

async function record(tx: Transaction, item: ProfileRecord): Promise<void> {
  await journal.keep(tx, item);
  await tx.publish('profile.recorded', item);
}

/** Returns the profile with its history, or undefined if it is empty. Memory is asked only if the journal has records. */
export async function exportedProfile(
  { db, bus }: ServiceContext,
  user: UserRef,
): Promise<Profile | undefined> {
  if (!(await db.first(sql`select id from ${journal.table} where owner = ${userKey(user)} limit 1`))) return;
  const profile = await bus.ask('profile.read', { ...user, history: true });
  return profile.entries.length > 0 ? profile : undefined;
}

export function profileQueries(
  context: ServiceContext,
): QueryHandlers<'ingest', 'profile.records' | 'profile.edit' | 'session.forget'> {
  const { db } = context;
  return {
    'profile.records': (ref) => journal.read(db, ownerOf(ref), sql`subject = ${sessionKey(ref)}`),

    'profile.edit': ({ id, text, ...user }) => editEntry(context, user, id, text),
    'session.forget': (ids) => forgetSession(context, ids),
  };
}
