// Memory's copy of the journal that ingest keeps.
import type { Owner, ProfileRecord } from '@recado/contracts';
import { Journal, type Migrations, type Sql } from '@recado/platform';
import { type Beliefs, beliefsFrom } from './beliefs.ts';

export const journal = new Journal<ProfileRecord>('memory', 'profile.learned');

export const profileMigrations: Migrations = { '0003-profiles': (db) => journal.create(db) };

export const readBeliefs = async (db: Sql, owner: Owner): Promise<Beliefs> =>
  beliefsFrom(await journal.read(db, owner));
