import type { Owner } from '@recado/contracts';
import { type ServiceContext, sql } from '@recado/platform';
import { type Beliefs, beliefsFrom } from '../profile/beliefs.ts';
import { readBeliefs } from '../profile/journal.ts';

export interface Known {
  hasPassages: boolean;
  beliefs: Beliefs;
}

/** What memory has on a user. Every turn asks, so for a user with no profile it is one statement. */
export async function knownOf(context: ServiceContext, owner: Owner): Promise<Known> {
  const { db, store } = context;
  const { generation, hasPassages, hasJournal } = await db.one<Record<string, unknown>>(sql`
    select ${store.generations.subquery(owner.key)} as generation,
      exists (select 1 from memory_tallies where scope = ${owner.key}) as has_passages,
      exists (select 1 from memory_journal where owner = ${owner.key}) as has_journal`);
  if (generation !== owner.generation) {
    await store.admit(owner);
    return knownOf(context, owner);
  }
  return {
    hasPassages: Boolean(hasPassages),
    beliefs: hasJournal ? await readBeliefs(db, owner) : beliefsFrom([]),
  };
}
