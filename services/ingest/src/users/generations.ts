// Ingest gives each user's generation, and erasing the user is starting the next.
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
