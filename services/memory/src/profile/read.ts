import { ownerOf, type ProfileEntry, type UserRef } from '@recado/contracts';
import type { ServiceContext } from '@recado/platform';
import { isoTimeIn } from '@recado/text';
import { readProfileState } from './journal.ts';
import { currentEntries, type ProfileState } from './state.ts';

export async function readProfile(
  { db, store }: ServiceContext,
  user: UserRef,
  history: boolean,
): Promise<ProfileEntry[]> {
  const [state] = await Promise.all([
    readProfileState(db, ownerOf(user)),
    store.requireGeneration(ownerOf(user)),
  ]);
  return toProfileEntries(state, history);
}

/** Oldest first. */
function toProfileEntries(state: ProfileState, history: boolean): ProfileEntry[] {
  return (history ? state.entries : currentEntries(state)).map(
    ({ since, until, timeZone: _zone, ...entry }) => ({
      ...entry,
      since: new Date(since).toISOString(),
      until: until === undefined ? undefined : new Date(until).toISOString(),
    }),
  );
}

/** The current entries for a prompt, each dated in the zone in which it was said, or else in `usersZone`. */
export const recalledEntries = (state: ProfileState, usersZone?: string): ProfileEntry[] =>
  currentEntries(state).map(({ since, until: _until, timeZone, ...entry }) => ({
    ...entry,
    since: isoTimeIn(since, timeZone ?? usersZone),
  }));
