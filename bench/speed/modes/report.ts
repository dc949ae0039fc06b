import type { Report } from '@recado/contracts';
import { type Stack, sql } from '@recado/platform';
import { openPostgres } from '@recado/platform/database/postgres';
import { DAY_MS, dateIn } from '@recado/text';
import { count } from '../../../services/reports/src/count.ts';
import { startModel } from '../children.ts';
import { median, percentile, printTable } from '../figures.ts';
import { timed } from '../load.ts';
import { Recado, type Setup } from '../recado.ts';
import { CHANNELS, madeUpTurn, TOOLS } from '../year.ts';

const DAYS = 365;

/** How long `GET A/report` takes when a year of turns is stored. */
export async function report(
  stack: Stack,
  options: Setup & Record<'turns' | 'reads', number>,
): Promise<void> {
  const { turns, reads } = options;
  const recado = await Recado.start(stack, await startModel(stack), options);
  const db = openPostgres(String(recado.settings.REPORTS_DATABASE_URL ?? recado.settings.DATABASE_URL));
  stack.defer(() => db.close());

  const start = Date.parse(dateIn(Date.now())) - DAYS * DAY_MS;
  const firstOf = (day: number): number => Math.round((turns * day) / DAYS);
  const seconds = await timed(async () => {
    for (let day = 0; day < DAYS; day++) {
      const since = start + day * DAY_MS;
      const measurements = Array.from({ length: firstOf(day + 1) - firstOf(day) }, () =>
        madeUpTurn('bench', since + Math.floor(Math.random() * DAY_MS)),
      ).flat();
      await db.transaction((tx) => count(tx, () => undefined, 'agent', { since, measurements }));
    }
  });
  // Autovacuum would otherwise work on the new rows while the reads are timed.
  await db.run(sql`vacuum analyze reports_counts, reports_counted`);
  console.log(
    `${turns} turns on ${CHANNELS.length} channels with ${TOOLS.length} tools, counted in ${seconds.toFixed(0)} s`,
  );

  const rows = [['Milliseconds', 'Median', 'p95', 'First']];
  for (const days of [DAYS, 30]) {
    const path = `/v1/apps/bench/report?from=${dateIn(start + (DAYS - days) * DAY_MS)}`;
    const times: number[] = [];
    for (let read = 0; read <= reads; read++) {
      const startedAt = performance.now();
      const { messages } = await recado.load.request<Report>(path);
      times.push(performance.now() - startedAt);
      if (messages !== turns - firstOf(DAYS - days)) throw new Error(`${path} has ${messages} messages.`);
    }
    const [first = 0, ...others] = times;
    rows.push([
      `${days} days`,
      ...[median(others), percentile(others, 0.95), first].map((ms) => ms.toFixed(0)),
    ]);
  }
  printTable(rows);
}
