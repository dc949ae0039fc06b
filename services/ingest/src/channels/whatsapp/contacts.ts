// Which user each of WhatsApp's ids is, and when they last wrote. A user's id stays the same if WhatsApp changes theirs.
import { type SessionIds, userKey } from '@recado/contracts';
import { type ServiceContext, type Sql, sql } from '@recado/platform';
import { type Address, type Identity, isPhone, isSameIdentity, nameOf } from '../../identities/ids.ts';
import {
  deleteIdentities,
  findIdentity,
  findUser,
  type IdentityRow,
  identityRowsOf,
  saveIdentity,
} from '../../identities/store.ts';
import { markUsed, setAddress } from '../../inputs/order.ts';
import { type Who, whatsAppId } from './events.ts';

const identity = (id: string): Identity => ({ channel: 'whatsapp', id });

export const chatId = (who: Who): string => nameOf(identity(whatsAppId(who)));

/** The ids that WhatsApp has had for the person whose session this is. */
async function rowsOf(db: Sql, ids: SessionIds): Promise<IdentityRow[]> {
  return (await identityRowsOf(db, ids)).filter(
    ({ channel, session }) => channel === 'whatsapp' && session === ids.session,
  );
}

/**
 * A person has one session. They are known by their business-scoped id, or else by their number. If that number's user
 * has another business-scoped id, the number has passed to someone else, who must not see that user's history.
 */
export async function findSession(db: Sql, app: string, who: Who): Promise<SessionIds> {
  const known = await findIdentity(db, app, identity(whatsAppId(who)));
  if (known) return { app, user: known.user, session: known.session };
  const user = who.phone && (await findUser(db, app, identity(who.phone)));
  if (user) {
    const session = (await findIdentity(db, app, identity(who.phone ?? '')))?.session ?? user;
    if ((await rowsOf(db, { app, user, session })).every(isPhone)) return { app, user, session };
  }
  return { app, user: chatId(who), session: chatId(who) };
}

/** A user id goes in `recipient`. In `to`, WhatsApp would take it for a phone number, and lose the message. */
export const toAddress = ({ userId, phone, group }: Who): Address => ({
  channel: 'whatsapp',
  address: group
    ? { to: group, recipient_type: 'group' }
    : phone
      ? { to: `+${phone}` }
      : { recipient: userId },
});

/** Locks the session's order. Gives the time of the user's latest message, by WhatsApp's clock. */
export async function recordContact(
  tx: Sql,
  ids: SessionIds,
  { group, userId, phone }: Who,
  writtenAt: number,
  heardAt: number,
): Promise<number> {
  const [, latest, holder] = await Promise.all([
    markUsed(tx, ids),
    readLatest(tx, ids),
    phone ? findIdentity(tx, ids.app, identity(phone)) : undefined,
  ]);
  const isLinked = holder && phone ? await claimNumber(tx, ids, holder, phone) : false;
  const id = group ?? userId;
  if (id) await saveIdentity(tx, ids, identity(id), { heardAt, writtenAt });
  if (phone && isLinked !== undefined)
    await saveIdentity(tx, ids, identity(phone), { heardAt, writtenAt, isLinked });
  return Math.max(latest.writtenAt, writtenAt);
}

/**
 * WhatsApp has the last word on how a number is written, and on whose it is. Gives whether the number is linked, or nothing
 * if it stays with a user to whom an API key linked it, and whom WhatsApp has not shown to be someone else.
 */
async function claimNumber(
  tx: Sql,
  ids: SessionIds,
  holder: IdentityRow,
  phone: string,
): Promise<boolean | undefined> {
  const theirs = { app: ids.app, user: holder.user, session: holder.session };
  if (holder.user !== ids.user) {
    const otherId = (await rowsOf(tx, theirs)).find((row) => !isPhone(row));
    if (holder.isLinked && !otherId) return undefined;
    // What is meant for the number's former holder must not reach its new one.
    if (otherId?.id) await setAddress(tx, theirs, toAddress({ userId: otherId.id }));
  }
  if (holder.user !== ids.user || holder.id !== phone) await deleteIdentities(tx, [holder]);
  return holder.user === ids.user && holder.isLinked;
}

/** The answer to a send says under which number WhatsApp knows the user, and so from which one their answer will come. */
export function recordReportedNumber(
  { store }: ServiceContext,
  ids: SessionIds & { generation: number },
  dialled: string,
  phone: string,
): Promise<void> {
  return store.writeAsPresent(userKey(ids), async (tx, generation) => {
    const holder = await findIdentity(tx, ids.app, identity(dialled));
    if (generation !== ids.generation || holder?.user !== ids.user) return;
    const [{ isLinked }, latest] = [holder, await readLatest(tx, ids)];
    if (holder.id !== phone && isSameIdentity(holder, identity(phone))) await deleteIdentities(tx, [holder]);
    await saveIdentity(tx, { ...ids, session: holder.session }, identity(phone), { isLinked, ...latest });
  });
}

/** When the user's latest message came, and when it was written. Both are 0 if they have never written. */
export function readLatest(db: Sql, ids: SessionIds): Promise<{ heardAt: number; writtenAt: number }> {
  return db.one(sql`
    select coalesce(max(heard_at), 0) as heard_at, coalesce(max(written_at), 0) as written_at from ingest_identities
    where owner = ${userKey(ids)} and channel = 'whatsapp' and session_id = ${ids.session}`);
}
