import type { UserIds } from '@recado/contracts';
import type { Sql } from '@recado/platform';
import { identityIn } from '../identities/ids.ts';
import { findIdentity } from '../identities/store.ts';

/** Given the ids that a channel makes for a person, gives those of the user to whom an API key has linked them, if any. */
export async function withLinkedUser<Ids extends UserIds>(db: Sql, ids: Ids): Promise<Ids> {
  const identity = identityIn(ids.user);
  const linked = identity && (await findIdentity(db, ids.app, identity));
  return linked ? { ...ids, user: linked.user } : ids;
}
