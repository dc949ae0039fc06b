// At its start, ingest brings every stored version under the first key of RECADO_SECRET_KEY. The other keys can then go.
// That also encrypts a setting which its template has come to call secret since it was stored.
import { type ServiceContext, StartupError, sql, takeOut } from '@recado/platform';
import { messageOf } from '@recado/text';
import { findVersions, type VersionRow } from './store.ts';

const PAGE = 200;

export async function encryptAnew(context: ServiceContext): Promise<void> {
  const { db, apps, log } = context;
  const { keys, descriptions } = apps.templates;
  if (!keys.currentId) return;
  const inClear = [...descriptions].flatMap(([template, { secretPaths }]) =>
    secretPaths.map(
      (path) =>
        sql`template = ${template} and strpos(settings, ${`${JSON.stringify(path.split('.').at(-1))}:`}) > 0`,
    ),
  );
  const isDue = sql.join([sql`not starts_with(secrets, ${`${keys.currentId}.`})`, ...inClear], ' or ');

  let count: number = 0;
  let page: VersionRow[] = [];
  do {
    const { app = '', version = 0 } = page.at(-1) ?? {};
    page = await findVersions(
      db,
      sql`(app, version) > (${app}, ${version}::int) and (${isDue}) order by app, version limit ${PAGE}`,
    );
    for (const row of page) count += Number(await rewrite(context, row));
  } while (page.length === PAGE);
  if (count > 0)
    log.info({ versions: count }, 'secrets were encrypted under the first key of RECADO_SECRET_KEY');
}

async function rewrite(
  { db, apps }: ServiceContext,
  { app, version, template, ...row }: VersionRow,
): Promise<boolean> {
  const { keys, descriptions } = apps.templates;
  const { taken, rest } = takeOut(row.settings, descriptions.get(template)?.secretPaths ?? []);
  const isCurrent = row.secrets?.startsWith(`${keys.currentId}.`) ?? true;
  if (isCurrent && Object.keys(taken).length === 0) return false;
  let secrets: string;
  try {
    secrets = keys.seal(app, { ...keys.open(app, row.secrets), ...taken });
  } catch (error) {
    throw new StartupError(`${messageOf(error)}.`);
  }
  await db.run(sql`
    update ingest_app_versions set settings = ${JSON.stringify(rest)}, secrets = ${secrets} where app = ${app} and version = ${version}`);
  return true;
}
