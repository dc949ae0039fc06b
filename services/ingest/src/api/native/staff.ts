import { Id, StaffDetails, StaffMember } from '@recado/contracts';
import { z } from 'zod';
import { inviteMember, listMembers, removeMember } from '../../staff/index.ts';
import type { ApiContext, Router } from '../context.ts';

const STAFF = '/v1/admin/staff';
const params = z.object({ id: Id });

export function staffRoutes(router: Router, api: ApiContext): void {
  router.get(
    STAFF,
    {
      schema: {
        summary: 'List the staff, by name',
        response: { 200: z.object({ staff: z.array(StaffMember) }) },
      },
    },
    async () => ({ staff: await listMembers(api.db) }),
  );

  router.put(
    `${STAFF}/:id`,
    {
      config: { audit: 'staff.invited' },
      schema: {
        summary: 'Add or replace a person, and give their token. Their earlier token and sign-ins end',
        params,
        body: StaffDetails,
        response: { 200: z.object({ token: z.string().describe('Shown only this once') }) },
      },
    },
    async (request, reply) => {
      const { id } = request.params;
      request.audited = { target: id };
      reply.header('cache-control', 'no-store');
      return { token: await inviteMember(api, { ...request.body, id }) };
    },
  );

  router.delete(
    `${STAFF}/:id`,
    {
      config: { audit: 'staff.removed' },
      schema: {
        summary: 'Remove a person. Their token, sign-ins and open streams end at once',
        params,
        response: { 204: z.undefined() },
      },
    },
    async (request, reply) => {
      request.audited = { target: request.params.id };
      await removeMember(api, request.params.id);
      return reply.code(204).send();
    },
  );
}
