// The routes of the Staff and Audit pages, and the one by which every page learns who is signed in.
import { AuditFilter, hasRole, Id, Role, StaffMember } from '@recado/contracts';
import type { Bus } from '@recado/platform';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import type { Me } from '../views/index.ts';
import type { Keys } from './access.ts';
import { byRole } from './declare.ts';
import { Whole } from './schemas.ts';

const ENTRIES_PER_PAGE = 100;

export function staffRoutes(server: FastifyInstance, bus: Bus, { adminKey }: Keys): void {
  const { staff, admin } = byRole(server);

  staff.get('/api/access', { acrossApps: true }, (_, { person }): Me => {
    const roles = Role.options.filter((role) => hasRole(person, role));
    return { ...person, roles, canSignOut: person.id !== undefined || adminKey !== undefined };
  });

  admin.get('/api/staff', {}, () => bus.ask('staff.list', {}));
  const target = ({ id }: { id: string }): string => id;
  admin.post('/api/staff/invite', { body: StaffMember, audit: 'staff.invited', target }, (member) =>
    bus.ask('staff.invite', member),
  );
  admin.post('/api/staff/change', { body: StaffMember, audit: 'staff.changed', target }, (member) =>
    bus.ask('staff.change', member),
  );
  admin.post('/api/staff/remove', { body: z.object({ id: Id }), audit: 'staff.removed', target }, (member) =>
    bus.ask('staff.remove', member),
  );

  const query = AuditFilter.extend({ before: Whole.optional() });
  admin.get('/api/audit', { query, audit: false }, (filter) =>
    bus.ask('audit.find', { ...filter, limit: ENTRIES_PER_PAGE }),
  );
}
