// Adds the measurements of one fact to the stored sums, in one commit.
import {
  type Billing,
  canonicalJson,
  type FactData,
  type Measurement,
  type ServiceName,
} from '@recado/contracts';
import { type Sql, sql } from '@recado/platform';
import { addSpending } from './budgets.ts';
import { addPacked, pack } from './packed.ts';
import { type Sum, sumUp } from './sums.ts';

export async function count(
  tx: Sql,
  billingOf: (app: string) => Billing | undefined,
  sender: ServiceName,
  { since, measurements }: FactData<'agent.measured'>,
): Promise<void> {
  await tx.insert('reports_senders', [{ sender, since }], {
    key: 'sender',
    set: sql`since = least(reports_senders.since, excluded.since)`,
  });
  const sums = sumUp(await takeNew(tx, measurements), (app) => billingOf(app)?.timeZone);
  if (sums.length === 0) return;
  await addSums(tx, sums);
  await addSpending(tx, sums);
}

/** A sender that was rebuilt, or restored from a backup, may measure the same thing again in another fact. */
async function takeNew(tx: Sql, measurements: Measurement[]): Promise<Measurement[]> {
  const rows = await tx.all<{ key: string }>(sql`
    insert into reports_counted select id, ${Date.now()}::bigint from unnest(${measurements.map(({ id }) => id)}::text[]) as id
    order by id on conflict do nothing returning key`);
  const unseen = new Set(rows.map(({ key }) => key));
  return measurements.filter(({ id }) => unseen.delete(id));
}

async function addSums(tx: Sql, sums: Sum[]): Promise<void> {
  // The first insert only makes and locks the rows, since the facts of other senders are counted at the same time.
  const empty = sums.map((sum) => ({ ...sum, counts: '{}' }));
  await tx.insert('reports_counts', empty, { key: 'key', set: sql`counts = reports_counts.counts` });
  const rows = await tx.all<{ key: string; counts: string }>(
    sql`select key, counts from reports_counts where key = any(${sums.map(({ key }) => key)})`,
  );
  const stored = new Map(rows.map(({ key, counts }) => [key, counts]));
  const added = sums.map((sum) => ({
    ...sum,
    // With their keys in order, rows have few shapes, and so are parsed and added faster.
    counts: canonicalJson(addPacked(JSON.parse(stored.get(sum.key) as string), pack(sum.counts))),
  }));
  await tx.insert('reports_counts', added, { key: 'key', set: sql`counts = excluded.counts` });
}
