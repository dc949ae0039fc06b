// Ingest assigns each user's generation. Erasing a user starts the next one.
import { type UserIds, userKey } from '@recado/contracts';
import type { ServiceContext } from '@recado/platform';
import { saveAliases } from '../audit/index.ts';
import { recordEvent } from '../events/index.ts';
import { spreadOptOut } from '../identities/opt-outs.ts';
import { allNamesOf, hasHistory } from '../identities/store.ts';

/** The ids with the user's present generation, as every query to another service needs them. */
export async function present<Ids extends UserIds>(
  { store }: ServiceContext,
  ids: Ids,
): Promise<Ids & { generation: number }> {
  return { ...ids, generation: await store.generationOf(userKey(ids)) };
}

/** Erases the person under each id that they may have had. Their opt-out and the audit trail stay as hashes, and the feed names them for a while. */
export async function eraseUser({ db, store }: ServiceContext, ids: UserIds): Promise<void> {
  const names = await allNamesOf(db, ids);
  await saveAliases(db, ids.app, names);
  // The user who has the identities goes last, so that a request that fails halfway finds the others again.
  for (const user of names.toReversed()) {
    await spreadOptOut(db, { ...ids, user });
    const key = userKey({ ...ids, user });
    // Other spellings of an identity are erased too. No receiver knows those, and the feed must not keep them.
    const isKnown = user === names[0] || (await hasHistory(db, { ...ids, user }));
    await store.writeAsNext(key, async (tx, generation) => {
      await tx.publish('user.erased', { owner: { key, generation } });
      const about = { app: ids.app, user, generation };
      if (isKnown) await recordEvent(tx, { type: 'user.erased', about, identity: [], data: {} });
    });
  }
}
