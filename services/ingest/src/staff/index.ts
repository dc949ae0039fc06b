// The way in to the staff, their tokens and their sign-ins to the dashboard.
import type { QueryHandlers, ServiceContext } from '@recado/platform';
import { changeMember, findByToken, inviteMember, listMembers, removeMember, staffTable } from './members.ts';
import { findByCookie, isAdminSignedOut, signIn, signInTables, signOut, signOutAdmin } from './sign-ins.ts';

export { findByToken, inviteMember, listMembers, removeMember };

export const staffTables = [staffTable, ...signInTables];

type StaffQuery =
  | `staff.${'list' | 'invite' | 'change' | 'remove' | 'identify' | 'signIn' | 'signOut'}`
  | `admin.${'signOut' | 'isSignedOut'}`;

export function staffQueries(ingest: ServiceContext): QueryHandlers<'ingest', StaffQuery> {
  const { db } = ingest;
  return {
    'staff.list': () => listMembers(db),
    'staff.invite': async (member) => ({ token: await inviteMember(ingest, member) }),
    'staff.change': (member) => changeMember(ingest, member),
    'staff.remove': ({ id }) => removeMember(ingest, id),
    'staff.identify': (by) => ('token' in by ? findByToken(db, by.token) : findByCookie(db, by.cookie)),
    'staff.signIn': (by) => signIn(db, by),
    'staff.signOut': ({ cookie }) => signOut(ingest, cookie),
    'admin.signOut': ({ cookie }) => signOutAdmin(db, cookie),
    'admin.isSignedOut': ({ cookie }) => isAdminSignedOut(db, cookie),
  };
}
