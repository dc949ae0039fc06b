import type { Billing, MeasuringService } from '@recado/contracts';
import type { FactHandler, ServiceDefinition } from '@recado/platform';
import { announceBudgets, findBudgetProblems, readSpending } from './budgets.ts';
import { count } from './count.ts';
import { migrations, tables } from './migrations.ts';
import { readReport } from './report.ts';

export function reportsService(
  billingOf: (app: string) => Billing | undefined,
): ServiceDefinition<'reports'> {
  const countFrom = <Sender extends MeasuringService>(sender: Sender): FactHandler<`${Sender}.measured`> => ({
    run: (task) => task.complete((tx) => count(tx, billingOf, sender, task.data)),
  });

  return {
    name: 'reports',
    migrations,
    tables,
    behaviour: ({ db }) => ({
      facts: {
        'ingest.measured': countFrom('ingest'),
        'agent.measured': countFrom('agent'),
        'memory.measured': countFrom('memory'),
        'embedding.measured': countFrom('embedding'),
      },
      queries: {
        'report.read': (filter) => readReport(db, filter, billingOf(filter.app)),
        'spending.read': ({ app, month }) => readSpending(db, app, month),
      },
      periodicJobs: { 'announce budget': announceBudgets(billingOf) },
      findProblems: () => findBudgetProblems(db.polling, billingOf),
    }),
  };
}
