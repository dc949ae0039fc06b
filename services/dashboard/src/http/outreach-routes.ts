// The routes of the Outreach page.
import { Delivery, OutreachIds } from '@recado/contracts';
import type { Bus } from '@recado/platform';
import type { FastifyInstance } from 'fastify';
import { byRole } from './declare.ts';

const OUTREACHES_SHOWN = 20;
const RECIPIENTS_SHOWN = 100;

export function outreachRoutes(server: FastifyInstance, bus: Bus): void {
  const { manager } = byRole(server);

  manager.get('/api/outreach', { acrossApps: true }, (_, { apps }) =>
    bus.ask('outreach.list', { apps, limit: OUTREACHES_SHOWN }),
  );
  manager.get(
    '/api/outreach/recipients',
    { query: OutreachIds.extend({ status: Delivery.shape.status }), audit: 'recipients.listed' },
    (filter) => bus.ask('outreach.recipients', { ...filter, limit: RECIPIENTS_SHOWN }),
  );
  manager.post(
    '/api/outreach/stop',
    { body: OutreachIds, audit: 'outreach.stopped', target: ({ id }) => id },
    (ids) => bus.ask('outreach.stop', ids),
  );
}
