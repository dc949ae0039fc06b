import { ownerOf, type ProfileEntry, type UserRef } from '@recado/contracts';
import type { ServiceContext } from '@recado/platform';
import { type Beliefs, currentOf } from './beliefs.ts';
import { readBeliefs } from './journal.ts';

export async function readProfile(
  { db, store }: ServiceContext,
  user: UserRef,
  history?: boolean,
): Promise<ProfileEntry[]> {
  const [beliefs] = await Promise.all([readBeliefs(db, ownerOf(user)), store.admit(ownerOf(user))]);
  return profileOf(beliefs, history);
}

/** Oldest first. */
export function profileOf(beliefs: Beliefs, history = false): ProfileEntry[] {
  return (history ? beliefs.entries : currentOf(beliefs)).map(({ since, until, ...entry }) => ({
    ...entry,
    since: new Date(since).toISOString(),
    until: until === undefined ? undefined : new Date(until).toISOString(),
  }));
}
