// The way in to the event feed. `channels/post-events.ts` posts it, and `api/native/events.ts` serves it.
import type { FactData } from '@recado/contracts';
import type { Apps, Transaction } from '@recado/platform';
import { recordEventOnce } from './record.ts';

export { type Cursor, readCursor, writeCursor } from './cursor.ts';
export { hasEventsAfter, readEvents, readPage } from './read.ts';
export { recordEvent, recordEventOnce } from './record.ts';
export { eventTables } from './tables.ts';

export const recordFinish = (
  tx: Transaction,
  apps: Apps,
  { lastEventId, at, ...about }: FactData<'session.ended'>,
): Promise<void> =>
  recordEventOnce(tx, apps, { type: 'session.finished', about, identity: [lastEventId], data: {}, at });

export const recordBudgetReached = (
  tx: Transaction,
  apps: Apps,
  { app, ...data }: FactData<'budget.reached'>,
): Promise<void> =>
  recordEventOnce(tx, apps, {
    type: 'budget.reached',
    about: { app },
    identity: [data.month, data.monthly],
    data,
  });
