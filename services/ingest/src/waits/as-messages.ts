// A caller may ask for a wait's message before the wait has ended.

import { type SessionIds, sessionKey } from '@recado/contracts';
import { type Sql, sql } from '@recado/platform';
import type { Message } from '../inputs/messages.ts';
import { asMessage, findMessage, readMessage } from '../inputs/messages.ts';
import { findTrigger, findWaits } from './store.ts';

/** A message, or the wait that will become it. */
export interface Located {
  ids: SessionIds;
  id: string;
}

/** A trigger that runs in another session is found from the one in which it was set. */
export async function locate(db: Sql, ids: SessionIds, id: string): Promise<Located> {
  const { row } = await findTrigger(db, ids, id);
  return row && row.ids.session !== ids.session && !(await findMessage(db, ids, id)) ? row : { ids, id };
}

/** Reads a message, or shows a wait of this id as a pending message. A wait has no number yet, so its `seq` is 0. */
export async function readMessageOrWait(db: Sql, ids: SessionIds, id: string): Promise<Message> {
  const [row] = await findWaits(db, sql`session = ${sessionKey(ids)} and id = ${id}`);
  if (row?.wait) return asMessage(id, 0);
  const isWithdrawn = row?.ended === 'withdrawn' && !(await findMessage(db, ids, id));
  return isWithdrawn ? asMessage(id, 0, { status: 'cancelled' }) : readMessage(db, ids, id);
}
