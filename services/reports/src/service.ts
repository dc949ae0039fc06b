import type { Billing, MeasuringService } from '@recado/contracts';
import { APPS_FRESH_MS, type FactHandler, type ServiceDefinition, waitForIngest } from '@recado/platform';
import { announceBudgets, findBudgetProblems, readSpending } from './budgets.ts';
import { count } from './count.ts';
import { migrations, tables } from './migrations.ts';
import { readReport } from './report.ts';

export function reportsService(): ServiceDefinition<'reports'> {
  return {
    name: 'reports',
    migrations,
    tables,
    behaviour({ apps, db }) {
      const billingOf = (app: string): Billing | undefined => apps.get(app);
      const countFrom = <Sender extends MeasuringService>(
        sender: Sender,
      ): FactHandler<`${Sender}.measured`> => ({
        async run(task) {
          // Without an app's time zone, its counts would go to the wrong day for good.
          const unknown = task.data.measurements.find(({ app }) => !apps.has(app));
          if (unknown) await apps.lookUp(unknown.app).catch(waitForIngest);
          else if (apps.isDynamic) await apps.refresh(APPS_FRESH_MS).catch(() => {});
          // A fact has many apps' measurements, so a deleted app's still come, late or by a replay.
          const measurements = task.data.measurements.filter(
            ({ app, at }) => !apps.isDeleted(app) && at >= apps.deletedAt(app),
          );
          await task.complete((tx) => count(tx, billingOf, sender, { ...task.data, measurements }));
        },
      });
      return {
        facts: {
          'ingest.measured': countFrom('ingest'),
          'agent.measured': countFrom('agent'),
          'memory.measured': countFrom('memory'),
          'embedding.measured': countFrom('embedding'),
        },
        queries: {
          'report.read': async (filter) => readReport(db, filter, await apps.lookUp(filter.app)),
          'spending.read': ({ app, month }) => readSpending(db, app, month),
        },
        periodicJobs: { 'announce budget': announceBudgets(billingOf) },
        findProblems: () => findBudgetProblems(db.polling, billingOf),
      };
    },
  };
}
