// The routes of the Reports page.
import type { Bus } from '@recado/platform';
import type { FastifyInstance } from 'fastify';
import { ComparisonFilter, FigureFilter, readComparison, readCountedSessions } from '../views/reports.ts';
import { byRole } from './declare.ts';

export function reportRoutes(server: FastifyInstance, bus: Bus): void {
  const { manager } = byRole(server);

  manager.get('/api/report', { query: ComparisonFilter }, (filter) => readComparison(bus, filter));
  manager.get('/api/report/sessions', { query: FigureFilter, audit: 'sessions.listed' }, (filter) =>
    readCountedSessions(bus, filter),
  );
}
