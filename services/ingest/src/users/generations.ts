// Ingest gives each user's generation, and erasing the user is starting the next.
import { type UserIds, userKey } from '@recado/contracts';
import { type ServiceContext, type Sql, sql } from '@recado/platform';

/** The ids with the user's present generation, as every query to another service needs them. */
export async function present<Ids extends UserIds>(
  { store }: ServiceContext,
  ids: Ids,
): Promise<Ids & { generation: number }> {
  return { ...ids, generation: await store.generationOf(userKey(ids)) };
}

export function eraseUser({ store }: ServiceContext, ids: UserIds): Promise<void> {
  const key = userKey(ids);
  return store.writeAsNext(key, async (tx, generation) => {
    await tx.write(sql`update ingest_generations set erased_at = ${Date.now()} where owner = ${key}`);
    await tx.publish('user.erased', { owner: { key, generation } });
  });
}

/** The generation that it started, and when. Both are 0 if the user was never erased. */
export async function lastErasure(db: Sql, ids: UserIds): Promise<{ generation: number; erasedAt: number }> {
  const known = sql`select generation, erased_at from ingest_generations where owner = ${userKey(ids)}`;
  return (await db.first(known)) ?? { generation: 0, erasedAt: 0 };
}
