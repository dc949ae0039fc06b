// Ingest assigns each user's generation. Erasing a user starts the next one.
import { type UserIds, userKey } from '@recado/contracts';
import type { ServiceContext } from '@recado/platform';

/** The ids with the user's current generation, as every query to another service needs them. */
export async function withGeneration<Ids extends UserIds>(
  { store }: ServiceContext,
  ids: Ids,
): Promise<Ids & { generation: number }> {
  return { ...ids, generation: await store.generationOf(userKey(ids)) };
}
