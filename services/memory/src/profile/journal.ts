// Memory's copy of the journal that ingest keeps.
import type { Owner } from '@recado/contracts';
import { Journal, type Sql } from '@recado/platform';
import { type Beliefs, beliefsFrom } from './beliefs.ts';

export const journal = new Journal('memory', 'profile.learned');

export const readBeliefs = async (db: Sql, owner: Owner): Promise<Beliefs> =>
  beliefsFrom(await journal.read(db, owner));
