// A service's side of deleting an app. Ingest asks it again and again, until every service is clear.
import { appKey } from '@recado/contracts';
import { sql } from '../database/sql.ts';
import { deleteAppRows, findOwnersIn } from '../store/deletion.ts';
import type { OperationHandlers, Runtime } from '../work/definition.ts';

const OWNERS_PER_STEP = 200;
const NOT_YET = { owners: [], isClear: false };

export const clearAppOperation = ({
  apps,
  db,
  store,
  jobs,
  tables,
}: Runtime): OperationHandlers<'clearApp'> => ({
  async clearApp({ app }) {
    // A question that comes late must not touch a later app of this name.
    await apps.refresh();
    if (!apps.isBeingDeleted(app)) return NOT_YET;
    // An erasure that is open has yet to remove its jobs. Waiting for it also keeps the queue short.
    const erasing = sql`select 1 from ${store.inbox.unfinished} where state = 'open' and type = 'user.erased' limit 1`;
    if (await db.first(erasing)) return NOT_YET;

    const owners = await findOwnersIn(db, tables, app, OWNERS_PER_STEP);
    if (owners.length > 0) return { owners, isClear: false };
    const hadRows = await db.transaction((tx) => deleteAppRows(tx, tables, app));
    const hasNoJobs = await jobs.erase({ key: appKey(app), generation: 1 }).catch(() => false);
    return { owners: [], isClear: !hadRows && hasNoJobs };
  },
});
