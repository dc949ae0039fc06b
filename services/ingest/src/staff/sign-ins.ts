// A sign-in is tied to the token that its person had then, so it ends when that token is replaced or removed.
import { type Answer, type Ask, SIGNED_IN_MS, type StaffMember } from '@recado/contracts';
import { type ServiceContext, type Sql, sql, type Table } from '@recado/platform';
import { findMember, hashOf, newSecret } from './members.ts';

export const signInTables: Table[] = [
  { name: 'ingest_sign_ins', belongsTo: 'nobody', prune: { age: 'started_at', afterMs: SIGNED_IN_MS } },
  { name: 'ingest_sign_outs', belongsTo: 'nobody', prune: { age: 'ended_at', afterMs: 2 * SIGNED_IN_MS } },
];

export async function signIn(db: Sql, by: Ask<'staff.signIn'>): Promise<Answer<'staff.signIn'>> {
  const cookie = newSecret();
  const which =
    'token' in by ? sql`token_hash = ${hashOf(by.token)}` : sql`email = ${by.email.toLowerCase()}`;
  await db.run(sql`
    insert into ingest_sign_ins (key, token_hash, started_at)
    select ${hashOf(cookie)}::text, token_hash, ${db.now} from ingest_staff where ${which}`);
  const person = await findByCookie(db, cookie);
  return person && { cookie, person };
}

export const findByCookie = (db: Sql, cookie: string): Promise<StaffMember | null> =>
  findMember(
    db,
    sql`token_hash = (
      select token_hash from ingest_sign_ins where key = ${hashOf(cookie)} and started_at > ${db.now} - ${SIGNED_IN_MS})`,
  );

export async function signOut({ db, bus }: ServiceContext, cookie: string): Promise<void> {
  await db.run(sql`delete from ingest_sign_ins where key = ${hashOf(cookie)}`);
  bus.notify('access', 'all', {});
}

export const signOutAdmin = (db: Sql, cookie: string): Promise<void> =>
  db.insert('ingest_sign_outs', [{ key: hashOf(cookie), endedAt: Date.now() }], { key: 'key' });

export const isAdminSignedOut = async (db: Sql, cookie: string): Promise<boolean> =>
  (await db.first(sql`select 1 from ingest_sign_outs where key = ${hashOf(cookie)}`)) !== undefined;
