// Which user each of a channel's ids is, and when they last wrote. A user's id stays the same if the channel changes theirs.
import { type SessionIds, userKey } from '@recado/contracts';
import { type ServiceContext, type Sql, sql } from '@recado/platform';
import { type Identity, isPhone, isSameIdentity, nameOf } from '../identities/ids.ts';
import {
  deleteIdentities,
  findIdentity,
  findUser,
  type IdentityRow,
  identityRowsOf,
  saveIdentity,
} from '../identities/store.ts';
import { markUsed, setAddress } from '../inputs/order.ts';
import type { AppChannel } from './channel.ts';

/** A person or a group. `phoneId` may be the same as `id`. */
export interface Who {
  id: string;
  phoneId?: string;
}

/** The ids that the channel has had for the person whose session this is. */
async function rowsOf(db: Sql, channel: string, ids: SessionIds): Promise<IdentityRow[]> {
  return (await identityRowsOf(db, ids)).filter(
    (row) => row.channel === channel && row.session === ids.session,
  );
}

/**
 * The one session of a person. They are known by their id, or else by their number. If that number's user has another
 * id, the number has passed to someone else, who must not see that user's history.
 */
export async function findSession(
  db: Sql,
  { app, name: channel }: AppChannel,
  who: Who,
): Promise<SessionIds> {
  const known = await findIdentity(db, app, { channel, id: who.id });
  if (known) return { app, user: known.user, session: known.session };
  const number = who.phoneId === undefined ? undefined : { channel, id: who.phoneId };
  const user = number && (await findUser(db, app, number));
  if (user) {
    const session = (await findIdentity(db, app, number))?.session ?? user;
    if ((await rowsOf(db, channel, { app, user, session })).every(isPhone)) return { app, user, session };
  }
  const name = nameOf({ channel, id: who.id });
  return { app, user: name, session: name };
}

/** Locks the session's order. Gives the time of the user's latest message, in seconds by the channel's clock. */
export async function recordContact(
  tx: Sql,
  channel: AppChannel,
  ids: SessionIds,
  { id, phoneId }: Who,
  times: { writtenAt: number; heardAt: number },
): Promise<number> {
  const number = phoneId === undefined ? undefined : { channel: channel.name, id: phoneId };
  const [, latest, holder] = await Promise.all([
    markUsed(tx, ids),
    readLatest(tx, channel.name, ids),
    number && findIdentity(tx, ids.app, number),
  ]);
  const isLinked = holder && number ? await claimNumber(tx, channel, ids, holder, number) : false;
  if (id !== phoneId) await saveIdentity(tx, ids, { channel: channel.name, id }, times);
  if (number && isLinked !== undefined) await saveIdentity(tx, ids, number, { ...times, isLinked });
  return Math.max(latest.writtenAt, times.writtenAt);
}

/**
 * Moves a number to the user who writes from it, as the channel spells it, and says whether it is still linked by the API.
 * Gives nothing if the number stays where it is: with another user to whom the API linked it, and who has no other id here.
 */
async function claimNumber(
  tx: Sql,
  { name: channel, definition }: AppChannel,
  ids: SessionIds,
  holder: IdentityRow,
  number: Identity,
): Promise<boolean | undefined> {
  const theirs = { app: ids.app, user: holder.user, session: holder.session };
  if (holder.user !== ids.user) {
    const other = (await rowsOf(tx, channel, theirs)).find((row) => !isPhone(row));
    if (holder.isLinked && !other) return undefined;
    // What is meant for the number's former holder must not reach its new one.
    if (other?.id)
      await setAddress(tx, theirs, {
        channel,
        address: definition.addressOf?.(other.id) ?? { id: other.id },
      });
  }
  if (holder.user !== ids.user || holder.id !== number.id) await deleteIdentities(tx, [holder]);
  return holder.user === ids.user && holder.isLinked;
}

/** The answer to a send says under which number the channel knows the user, and so from which one their answer will come. */
export function recordCorrectedNumber(
  { store }: ServiceContext,
  ids: SessionIds & { generation: number; channel: string },
  { from, to }: { from: string; to: string },
): Promise<void> {
  const { channel } = ids;
  return store.writeAsCurrent(userKey(ids), async (tx, generation) => {
    const holder = await findIdentity(tx, ids.app, { channel, id: from });
    if (generation !== ids.generation || holder?.user !== ids.user) return;
    const number = { channel, id: to };
    const latest = await readLatest(tx, channel, ids);
    if (holder.id !== to && isSameIdentity(holder, number)) await deleteIdentities(tx, [holder]);
    await saveIdentity(tx, { ...ids, session: holder.session }, number, {
      isLinked: holder.isLinked,
      ...latest,
    });
  });
}

/** When the user's latest message came, and in seconds when it was written. Both are 0 if they have never written. */
export function readLatest(
  db: Sql,
  channel: string,
  ids: SessionIds,
): Promise<{ heardAt: number; writtenAt: number }> {
  return db.one(sql`
    select coalesce(max(heard_at), 0) as heard_at, coalesce(max(written_at), 0) as written_at from ingest_identities
    where owner = ${userKey(ids)} and channel = ${channel} and session_id = ${ids.session}`);
}
