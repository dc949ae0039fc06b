import { hash, randomBytes } from 'node:crypto';
import { Refusal, type Role, STAFF_TOKEN_PREFIX, type StaffMember } from '@recado/contracts';
import { type ServiceContext, type Sql, type Statement, sql, type Table } from '@recado/platform';

export const staffTable: Table = {
  name: 'ingest_staff',
  belongsTo: 'nobody',
  // Whoever worked in no other app goes with it.
  async onAppDeletion(tx, app) {
    await tx.write(sql`delete from ingest_staff where apps = ${JSON.stringify([app])}`);
    await tx.write(sql`
      update ingest_staff set apps = array_to_json(array(
        select value from json_array_elements_text(apps::json) where value <> ${app}))::text
      where jsonb_exists(apps::jsonb, ${app})`);
  },
};

const MAX_STAFF = 10_000;

type Context = Pick<ServiceContext, 'apps' | 'db' | 'bus'>;

interface Row {
  id: string;
  name: string;
  role: Role;
  apps: string;
  email: string | null;
}

export const newSecret = (): string => randomBytes(32).toString('base64url');

/** A secret has 256 random bits, so a fast hash with no salt is enough. */
export const hashOf = (secret: string): string => hash('sha256', secret);

export async function listMembers(db: Sql, which: Statement = sql`true`): Promise<StaffMember[]> {
  const rows = await db.all<Row>(
    sql`select id, name, role, apps, email from ingest_staff where ${which} order by lower(name), id`,
  );
  return rows.map((row) => ({ ...row, apps: JSON.parse(row.apps), email: row.email ?? undefined }));
}

export const findMember = async (db: Sql, which: Statement): Promise<StaffMember | null> =>
  (await listMembers(db, which))[0] ?? null;

export const findByToken = (db: Sql, token: string): Promise<StaffMember | null> =>
  findMember(db, sql`token_hash = ${hashOf(token)}`);

/** Returns the new token. An earlier one stops working, and so do the person's sign-ins. */
export async function inviteMember(context: Context, member: StaffMember): Promise<string> {
  const token = STAFF_TOKEN_PREFIX + newSecret();
  const row = { ...toRow(context, member), tokenHash: hashOf(token) };
  await save(context, row, async (tx) => {
    await tx.write(sql`delete from ingest_staff where id = ${row.id}`);
    const { count } = await tx.one<{ count: number }>(sql`select count(*) as count from ingest_staff`);
    if (count >= MAX_STAFF)
      throw new Refusal('invalid-request', `The staff is full, at ${MAX_STAFF} people.`);
    await tx.insert('ingest_staff', [row]);
  });
  return token;
}

export async function changeMember(context: Context, member: StaffMember): Promise<void> {
  const row = toRow(context, member);
  await save(context, row, async (tx) => {
    const count = await tx.run(sql`
      update ingest_staff set name = ${row.name}, role = ${row.role}, apps = ${row.apps}, email = ${row.email}
      where id = ${row.id}`);
    if (count === 0) throw new Refusal('not-found', `Nobody on the staff has the id "${row.id}".`);
  });
}

export async function removeMember({ db, bus }: Context, id: string): Promise<void> {
  await db.run(sql`delete from ingest_staff where id = ${id}`);
  bus.notify('access', 'all', {});
}

async function save(
  { db, bus }: Context,
  { id, email }: Row,
  write: (tx: Sql) => Promise<void>,
): Promise<void> {
  await db.transaction(async (tx) => {
    // Other changes wait, so that the checks still hold at the commit. Reads go on.
    await tx.write(sql`lock table ingest_staff in share row exclusive mode`);
    const other = await findMember(tx, sql`email = ${email} and id <> ${id}`);
    if (other) throw new Refusal('email-taken', `${email} is already the email of "${other.id}".`);
    await write(tx);
  });
  bus.notify('access', 'all', {});
}

function toRow({ apps: known }: Context, { id, name, role, apps, email }: StaffMember): Row {
  const row = { id, name, role, email: email ?? null };
  if (role === 'admin') return { ...row, apps: '[]' };
  if (apps.length === 0) throw new Refusal('invalid-request', `The role "${role}" needs at least one app.`);
  const unknown = apps.find((app) => !known.has(app));
  if (unknown) throw new Refusal('invalid-request', `There is no app named "${unknown}" in the config.`);
  return { ...row, apps: JSON.stringify([...new Set(apps)]) };
}
