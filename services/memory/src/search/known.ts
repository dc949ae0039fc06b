import type { Owner } from '@recado/contracts';
import { type ServiceContext, sql } from '@recado/platform';
import { readProfileState } from '../profile/journal.ts';
import { buildProfileState, type ProfileState } from '../profile/state.ts';

export interface Known {
  hasPassages: boolean;
  state: ProfileState;
}

/** What memory has on a user. Every turn asks, so for a user with no profile it is one statement. */
export async function readKnown(context: ServiceContext, owner: Owner): Promise<Known> {
  const { db, store } = context;
  const { generation, hasPassages, hasJournal } = await db.one<Record<string, unknown>>(sql`
    select ${store.generations.subquery(owner.key)} as generation,
      exists (select 1 from memory_tallies where scope = ${owner.key}) as has_passages,
      exists (select 1 from memory_journal where owner = ${owner.key}) as has_journal`);
  if (generation !== owner.generation) {
    await store.requireGeneration(owner);
    return readKnown(context, owner);
  }
  return {
    hasPassages: Boolean(hasPassages),
    state: hasJournal ? await readProfileState(db, owner) : buildProfileState([]),
  };
}
