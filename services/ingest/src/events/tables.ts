import { type Apps, expiryOf, type Table } from '@recado/platform';
import { DAY_MS } from '@recado/text';

/** This also bounds how long `user.erased` keeps the id of a user who was erased. */
const KEPT_MS = 7 * DAY_MS;

/** The app's events from before this time may have been deleted for their age. */
export const keptSince = (apps: Apps, app: string): number =>
  Math.max(Date.now() - KEPT_MS, expiryOf(apps, app));

/** List these after the tables that events are about. A deletion waits for a write to those, and so sees its event. */
export const eventTables: Table[] = [
  {
    name: 'ingest_events',
    belongsTo: 'session',
    prune: { age: 'recorded_at', afterMs: KEPT_MS },
    expiry: { age: 'recorded_at' },
    export: 'derived',
  },
  { name: 'ingest_feeds', key: 'app', belongsTo: 'app' },
];
