// Stored apps as an admin or a manager sees them. No secret's value is in here.
import {
  type AppDetails,
  canonicalJson,
  type JsonObject,
  type ListedApp,
  type StoredApp,
} from '@recado/contracts';
import { type Apps, sql, takeOut } from '@recado/platform';
import { channelName } from '../replies/sender.ts';
import type { AppsContext } from './candidate.ts';
import { wholeSettings } from './candidate.ts';
import { findApp, findApps, findVersions, requireStored, type VersionRow, withVersions } from './store.ts';

const VERSIONS_SHOWN = 50;

const iso = (ms: number): string => new Date(ms).toISOString();

/** Why an app cannot run, or why its channel takes no reply, if either is so. */
type ProblemOf = (app: string) => string | undefined;

export async function readProblems({ apps, outages, channels }: AppsContext): Promise<ProblemOf> {
  const refusals = (await outages.problems()).filter(({ kind }) => kind === 'app');
  return (app) => {
    const fault = apps.faultOf(app);
    if (fault) return `It ${fault}`;
    const own = [...(channels.get(app)?.keys() ?? [])].map((channel) => `${channelName(app, channel)}: `);
    return refusals.find(({ detail }) => own.some((name) => detail.startsWith(name)))?.detail;
  };
}

export function toListed(problemOf: ProblemOf, { name, live, trial }: StoredApp): ListedApp[] {
  if (!live) return [];
  const tried = trial && { version: trial.version, share: trial.share };
  return [{ name, template: live.template, version: live.version, trial: tried, problem: problemOf(name) }];
}

/** By name. */
export async function listApps(
  context: AppsContext,
  { only, limit, offset }: { only?: string[]; limit: number; offset: number },
): Promise<ListedApp[]> {
  const { db } = context;
  const problemOf = await readProblems(context);
  const rows = await findApps(
    db,
    sql`live is not null ${only ? sql`and name = any(${only})` : sql``} order by name limit ${limit} offset ${offset}`,
  );
  return (await withVersions(db, rows)).flatMap((stored) => toListed(problemOf, stored));
}

export async function showApp(context: AppsContext, name: string): Promise<AppDetails> {
  const { db, apps } = context;
  const problemOf = await readProblems(context);
  const row = requireStored(await findApp(db, name), name);
  const [[listed], rows] = await Promise.all([
    withVersions(db, [row]).then((stored) => stored.flatMap((one) => toListed(problemOf, one))),
    findVersions(
      db,
      sql`app = ${name} and (version > ${row.lastVersion - VERSIONS_SHOWN} or version = ${row.live}) order by version desc`,
    ),
  ]);
  const split = rows.map((one) => splitSecrets(apps, one));
  const versions = rows.map(({ version, template, madeBy: by, madeAt }, at) => {
    const [{ settings, secrets }, earlier = {}] = [split[at] as Split, split[at + 1]?.secrets];
    const changedSecrets = Object.keys({ ...secrets, ...earlier }).filter(
      (path) => canonicalJson([secrets[path]]) !== canonicalJson([earlier[path]]),
    );
    return {
      version,
      template,
      by,
      at: iso(madeAt),
      settings,
      secrets: Object.keys(secrets),
      changedSecrets,
    };
  });
  const { settings = {}, secrets = [] } = versions.find(({ version }) => version === row.live) ?? {};
  const keys = row.keys.map(({ id, createdAt }) => ({ id, createdAt: iso(createdAt) }));
  return { ...(listed as ListedApp), settings, secrets, versions, keys };
}

type Split = { settings: JsonObject; secrets: JsonObject };

/** What was stored as a secret stays one, and so does what the template has since come to call one. */
function splitSecrets({ templates }: Apps, row: VersionRow): Split {
  const paths = [
    ...Object.keys(templates.keys.open(row.app, row.secrets)),
    ...(templates.descriptions.get(row.template)?.secretPaths ?? []),
  ];
  const { taken, rest } = takeOut(wholeSettings(templates, row.app, row), paths);
  return { settings: rest, secrets: taken };
}
