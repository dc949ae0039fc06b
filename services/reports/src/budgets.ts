// Each app's spending by month, and what is said when it nears or reaches the budget. The services that call models enforce it.
import { appKey, type Billing, type Problem, problem, roundedCost } from '@recado/contracts';
import { type PeriodicJob, type Sql, sql } from '@recado/platform';
import { DAY_MS, monthIn } from '@recado/text';
import { costIn } from './figures.ts';
import type { Sum } from './sums.ts';

const WARN_AT = 0.8;

type BillingOf = (app: string) => Billing | undefined;

/** An app's present month, once it has spent enough for a warning. */
interface Standing {
  app: string;
  month: string;
  spent: number;
  monthly: number;
  warnedAt: number | null;
  reached: number | null;
  reachedAt: number | null;
}

export async function addSpending(tx: Sql, sums: Sum[]): Promise<void> {
  const days = sums
    .filter(({ hour }) => hour === null)
    .map(({ app, date, counts }) => ({ app, month: date.slice(0, 'YYYY-MM'.length), cost: costIn(counts) }))
    .filter(({ cost }) => cost > 0);
  if (days.length === 0) return;
  await tx.write(sql`
    insert into reports_spending (app, month, cost)
    select app, month, sum(cost) from json_to_recordset(${JSON.stringify(days)}::text::json) as day (app text, month text, cost float8)
    group by month, app order by month, app
    on conflict (month, app) do update set cost = reports_spending.cost + excluded.cost`);
}

export async function readSpending(db: Sql, app: string, month: string): Promise<number> {
  const row = await db.first<{ cost: number }>(
    sql`select cost from reports_spending where month = ${month} and app = ${app}`,
  );
  return roundedCost(row?.cost ?? 0);
}

async function readStandings(db: Sql, billingOf: BillingOf, only?: string): Promise<Standing[]> {
  const now = Date.now();
  // The month of every time zone is that of yesterday or of tomorrow.
  const rows = await db.all<Omit<Standing, 'monthly'>>(sql`
    select app, month, cost as spent, warned_at, reached, reached_at from reports_spending
    where month in (${monthIn(now - DAY_MS)}, ${monthIn(now + DAY_MS)}) ${only ? sql`and app = ${only}` : sql``}`);
  return rows.flatMap((row) => {
    const { budget, timeZone } = billingOf(row.app) ?? {};
    const spent = roundedCost(row.spent);
    const isNear = budget && spent >= roundedCost(WARN_AT * budget.monthly);
    return isNear && row.month === monthIn(now, timeZone) ? { ...row, spent, monthly: budget.monthly } : [];
  });
}

const isNewlyReached = ({ spent, monthly, reached }: Standing): boolean =>
  spent >= monthly && reached !== monthly;

/** A job, since a budget is also reached when the config lowers it. */
export const announceBudgets = (billingOf: BillingOf): PeriodicJob => ({
  find: async (db) =>
    (await readStandings(db, billingOf))
      .filter((standing) => standing.warnedAt === null || isNewlyReached(standing))
      .map(({ app }) => ({ owner: appKey(app), lane: appKey(app), app })),
  run: (task) =>
    task.complete(async (tx) => {
      const [standing] = await readStandings(tx, billingOf, task.data.app);
      if (!standing) return;
      const { app, month, spent, monthly } = standing;
      const reached = isNewlyReached(standing)
        ? sql`, reached = ${monthly}, reached_at = ${Date.now()}`
        : sql``;
      await tx.write(sql`
        update reports_spending set warned_at = coalesce(warned_at, ${Date.now()}) ${reached}
        where month = ${month} and app = ${app}`);
      if (isNewlyReached(standing)) await tx.publish('budget.reached', { app, month, spent, monthly });
    }),
});

export async function findBudgetProblems(db: Sql, billingOf: BillingOf): Promise<Problem[]> {
  return (await readStandings(db, billingOf)).map(({ app, month, spent, monthly, warnedAt, reachedAt }) => {
    const budget = `its budget of ${monthly} for ${month}`;
    return spent >= monthly
      ? problem(
          'app',
          `The app "${app}" has reached ${budget}, so no model is called for it`,
          reachedAt ?? Date.now(),
        )
      : problem(
          'app',
          `The app "${app}" has spent ${Math.floor(roundedCost((100 * spent) / monthly))}% of ${budget}`,
          warnedAt ?? Date.now(),
        );
  });
}
