// Memory's copy of the journal that ingest keeps.
import type { Owner } from '@recado/contracts';
import { Journal, type Sql } from '@recado/platform';
import { buildProfileState, type ProfileState } from './state.ts';

export const journal = new Journal('memory', 'profile.learned');

export const readProfileState = async (db: Sql, owner: Owner): Promise<ProfileState> =>
  buildProfileState(await journal.read(db, owner));
