import { type Sql, sql } from '@recado/platform';

const INSUFFICIENT_PRIVILEGE = '42501';

/** What the operator should change about pgvector in the embedding service's database, if anything. */
export async function pgvectorFault(db: Sql): Promise<string | undefined> {
  const vector = await db.first<{ version: string; isCreated: boolean }>(sql`
    select coalesce(installed_version, default_version) as version, installed_version is not null as is_created
    from pg_available_extensions where name = 'vector'`);
  if (!vector) return 'This Postgres has no pgvector. Install pgvector 0.8 or later on the server.';
  if (/^0\.[0-7]\./.test(vector.version))
    return `pgvector is ${vector.version}, so large memories are searched slowly, without an index. Install 0.8 or later, and run "alter extension vector update".`;
  if (vector.isCreated || (await mayCreate(db))) return undefined;
  return 'This user may not add pgvector. As a superuser, run "create extension vector" in this database.';
}

/** Some hosted servers let ordinary users create the extension, so this tries it and rolls back. */
async function mayCreate(db: Sql): Promise<boolean> {
  const createAndUndo = sql`do $$ begin create extension if not exists vector; raise exception 'undo'; end $$`;
  return db.run(createAndUndo).then(
    () => true,
    ({ code }: { code?: string }) => code !== INSUFFICIENT_PRIVILEGE,
  );
}
