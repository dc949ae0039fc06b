import { ownerOf, type ProfileEntry, type UserRef } from '@recado/contracts';
import type { ServiceContext } from '@recado/platform';
import { readProfileState } from './journal.ts';
import { currentEntries, type ProfileState } from './state.ts';

export async function readProfile(
  { db, store }: ServiceContext,
  user: UserRef,
  history: boolean,
): Promise<ProfileEntry[]> {
  const [state] = await Promise.all([readProfileState(db, ownerOf(user)), store.admit(ownerOf(user))]);
  return toProfileEntries(state, history);
}

/** Oldest first. */
export function toProfileEntries(state: ProfileState, history = false): ProfileEntry[] {
  return (history ? state.entries : currentEntries(state)).map(({ since, until, ...entry }) => ({
    ...entry,
    since: new Date(since).toISOString(),
    until: until === undefined ? undefined : new Date(until).toISOString(),
  }));
}
