import { Report, ReportFilter } from '@recado/contracts';
import { Operator } from '@recado/platform';
import { APP, type ApiContext, AppParams, type Router, requireApp } from '../context.ts';

export function reportRoute(router: Router, api: ApiContext): void {
  router.get(
    `${APP}/report`,
    {
      config: { role: 'manager' },
      schema: {
        summary: 'What the app did and what it cost, by default in the last 30 days',
        params: AppParams,
        querystring: ReportFilter,
        response: { 200: Report },
      },
    },
    async ({ params: { app }, query }) => {
      requireApp(api, app);
      return new Operator(api.bus).askOptional('report.read', { ...query, app });
    },
  );
}
