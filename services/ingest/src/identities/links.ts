// An API key may say whose an identity is. Two users who both have a history are never merged.
import { Refusal, sessionKey, type UserIds, userKey } from '@recado/contracts';
import { type ServiceContext, sql } from '@recado/platform';
import { type Identity, nameOf, VISITOR } from './ids.ts';
import { deleteIdentities, findIdentity, findUser, identityRowsOf, saveIdentity } from './store.ts';

const MAX_IDENTITIES = 100;

export function link({ store }: ServiceContext, user: UserIds, identity: Identity): Promise<void> {
  return store.writeAsCurrent(userKey(user), async (tx) => {
    const requireOwn = async (): Promise<void> => {
      // A visitor stays a user of their own. As another's identity, a browser would keep that account after a sign-out.
      const holder =
        identity.channel === VISITOR
          ? nameOf(identity)
          : ((await findUser(tx, user.app, identity)) ?? user.user);
      if (holder !== user.user)
        throw new Refusal('identity-conflict', `This identity belongs to the user "${holder}".`);
    };
    await requireOwn();
    const known = await findIdentity(tx, user.app, identity);
    if (!known && (await identityRowsOf(tx, user)).length >= MAX_IDENTITIES)
      throw new Refusal('invalid-request', `A user may have ${MAX_IDENTITIES} identities.`);
    await saveIdentity(tx, { ...user, session: nameOf(identity) }, known?.id ? known : identity, {
      isLinked: true,
    });
    // Another request may have linked it meanwhile.
    await requireOwn();
  });
}

/** Also removes the person's other ids on that channel, and the addresses at which this user's sessions would reach them. */
export function unlink({ store }: ServiceContext, user: UserIds, identity: Identity): Promise<void> {
  return store.writeAsCurrent(userKey(user), async (tx) => {
    const known = await findIdentity(tx, user.app, identity);
    if (known?.user !== user.user) return;
    const onChannel = (await identityRowsOf(tx, user)).filter(({ channel }) => channel === known.channel);
    const [gone, kept] = [true, false].map((isGone) =>
      onChannel.filter(({ session }) => (session === known.session) === isGone),
    );
    await deleteIdentities(tx, gone ?? []);
    const keptSessions = (kept ?? []).map(({ session }) => sessionKey({ ...user, session }));
    await tx.write(sql`
      update ingest_sequences set address = null
      where owner = ${userKey(user)} and address::jsonb ->> 'channel' = ${known.channel} and session <> all(${keptSessions})`);
  });
}
