// Ingest assigns each user's generation. Erasing a user starts the next one.
import { type UserIds, userKey } from '@recado/contracts';
import type { ServiceContext } from '@recado/platform';

/** The ids with the user's present generation, as every query to another service needs them. */
export async function present<Ids extends UserIds>(
  { store }: ServiceContext,
  ids: Ids,
): Promise<Ids & { generation: number }> {
  return { ...ids, generation: await store.generationOf(userKey(ids)) };
}

export function eraseUser({ store }: ServiceContext, ids: UserIds): Promise<void> {
  const key = userKey(ids);
  return store.writeAsNext(key, (tx, generation) =>
    tx.publish('user.erased', { owner: { key, generation } }),
  );
}
