// Ingest assigns each user's generation. Erasing a user starts the next one.
import { type UserIds, userKey } from '@recado/contracts';
import type { ServiceContext } from '@recado/platform';
import { saveAliases } from '../audit/index.ts';
import { spreadOptOut } from '../identities/opt-outs.ts';
import { allNamesOf } from '../identities/store.ts';

/** The ids with the user's present generation, as every query to another service needs them. */
export async function present<Ids extends UserIds>(
  { store }: ServiceContext,
  ids: Ids,
): Promise<Ids & { generation: number }> {
  return { ...ids, generation: await store.generationOf(userKey(ids)) };
}

/** Erases the person under each id that they may have had. Only their opt-out and the audit trail stay, as hashes. */
export async function eraseUser({ db, store }: ServiceContext, ids: UserIds): Promise<void> {
  const names = await allNamesOf(db, ids);
  await saveAliases(db, ids.app, names);
  // The user who has the identities goes last, so that a request that fails halfway finds the others again.
  for (const user of names.toReversed()) {
    await spreadOptOut(db, { ...ids, user });
    const key = userKey({ ...ids, user });
    await store.writeAsNext(key, (tx, generation) =>
      tx.publish('user.erased', { owner: { key, generation } }),
    );
  }
}
