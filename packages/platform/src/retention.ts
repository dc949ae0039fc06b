import { DAY_MS } from '@recado/text';
import type { Statement } from './database/sql.ts';
import type { ServiceContext } from './service.ts';
import type { Chore } from './sweep.ts';

/** By app. An app with no `retentionDays` keeps everything. */
export type Retention = Record<string, { retentionDays?: number }>;

/** Removes the rows that `expired` selects: a batch of an app's rows from before a time in milliseconds. */
export function retentionChore<Row>(
  { db }: ServiceContext,
  retention: Retention,
  expired: (app: string, before: number) => Statement,
  remove: (row: Row) => Promise<unknown>,
): Chore {
  async function due(): Promise<Row[]> {
    const batches = Object.entries(retention).map(([app, { retentionDays: days }]) =>
      days ? db.all<Row>(expired(app, Math.max(0, Math.floor(Date.now() - days * DAY_MS)))) : [],
    );
    return (await Promise.all(batches)).flat();
  }

  return {
    isDue: async () => (await due()).length > 0,
    async run() {
      const rows = await due();
      for (const row of rows) await remove(row);
      return rows.length > 0;
    },
  };
}
