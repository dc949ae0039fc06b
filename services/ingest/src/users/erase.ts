// An erasure starts its owner's next generation. That deletes ingest's rows, and each other service's when it hears of it.

import { type UserIds, userKey } from '@recado/contracts';
import type { ServiceContext, Transaction } from '@recado/platform';
import { saveAliases } from '../audit/record.ts';
import { recordEvent } from '../events/record.ts';
import { spreadOptOut } from '../identities/opt-outs.ts';
import { allNamesOf, hasHistory } from '../identities/store.ts';

/** `also` commits with the erasure, and may throw to undo it. */
export function eraseOwner(
  { store }: ServiceContext,
  key: string,
  also: (tx: Transaction, generation: number) => Promise<void>,
): Promise<void> {
  return store.writeAsNext(key, async (tx, generation) => {
    await tx.publish('user.erased', { owner: { key, generation } });
    await also(tx, generation);
  });
}

/** Erases the person under each id that they may have had. Their opt-out and the audit trail stay as hashes, and the feed names them for a while. */
export async function eraseUser(context: ServiceContext, ids: UserIds): Promise<void> {
  const { db } = context;
  const names = await allNamesOf(db, ids);
  await saveAliases(db, ids.app, names);
  // The user who has the identities goes last, so that a request that fails halfway finds the others again.
  for (const name of names.toReversed()) {
    const user = { app: ids.app, user: name };
    await spreadOptOut(db, user);
    // Other spellings of an identity are erased too. No receiver knows those, and the feed must not keep them.
    const isKnown = name === names[0] || (await hasHistory(db, user));
    await eraseOwner(context, userKey(user), async (tx, generation) => {
      if (isKnown)
        await recordEvent(tx, {
          type: 'user.erased',
          about: { ...user, generation },
          identity: [],
          data: {},
        });
    });
  }
}
