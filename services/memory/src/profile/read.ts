import { ownerOf, type ProfileEntry, type UserRef } from '@recado/contracts';
import type { ServiceContext } from '@recado/platform';
import { currentOf } from './beliefs.ts';
import { readBeliefs } from './journal.ts';

/** Oldest first. */
export async function readProfile(
  { db, store }: ServiceContext,
  user: UserRef,
  history = false,
): Promise<ProfileEntry[]> {
  const [beliefs] = await Promise.all([readBeliefs(db, ownerOf(user)), store.admit(ownerOf(user))]);
  return (history ? beliefs.entries : currentOf(beliefs)).map(({ since, until, ...entry }) => ({
    ...entry,
    since: new Date(since).toISOString(),
    until: until === undefined ? undefined : new Date(until).toISOString(),
  }));
}
