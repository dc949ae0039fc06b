// Ingest's answers to the Apps page.
import {
  type Answer,
  type AppEditingQuery,
  type Ask,
  isJsonObject,
  type JsonObject,
} from '@recado/contracts';
import { type QueryHandlers, sql } from '@recado/platform';
import type { AppsContext } from './candidate.ts';
import { addKey, removeKey } from './keys.ts';
import { findApps, withVersions } from './store.ts';
import { recentTurns, tryTurn } from './try.ts';
import { publishVersion, putApp } from './versions.ts';
import { readProblems, showApp, toListed } from './view.ts';

export const appEditingQueries = (context: AppsContext): QueryHandlers<'ingest', AppEditingQuery> => ({
  'apps.find': (search) => searchApps(context, search),
  'apps.show': ({ app }) => showApp(context, app),
  'apps.templates': async () =>
    [...context.apps.templates.descriptions].map(([name, { schema, ...paths }]) => ({
      name,
      schema: withoutSecretValues(schema) as JsonObject,
      ...paths,
    })),
  'apps.put': ({ app, editor, ...change }) => putApp(context, app, change, editor),
  'apps.publish': ({ app, version, editor }) => publishVersion(context, app, version, editor),
  'apps.addKey': ({ app }) => addKey(context, app),
  'apps.removeKey': ({ app, id }) => removeKey(context, app, id),
  'apps.recentTurns': ({ app, ...filter }) => recentTurns(context, app, filter),
  'apps.try': ({ app, editor, ...tried }) => tryTurn(context, app, tried, editor),
});

async function searchApps(
  context: AppsContext,
  { apps: only, text, offset, limit }: Ask<'apps.find'>,
): Promise<Answer<'apps.find'>> {
  const { db, apps } = context;
  const problemOf = await readProblems(context);
  const hasText = sql`
    strpos(lower(name), lower(${text})) > 0 or exists (
      select 1 from ingest_app_versions
      where app = name and version = live and strpos(lower(template), lower(${text})) > 0)`;
  const matches = sql.join(
    [sql`live is not null`, only && sql`name = any(${only})`, text && sql`(${hasText})`].filter(Boolean),
    ' and ',
  );
  const troubled = apps.names().filter(problemOf);
  const [rows, counted] = await Promise.all([
    findApps(db, sql`${matches} order by name = any(${troubled}) desc, name limit ${limit} offset ${offset}`),
    db.first<{ total: number }>(sql`select count(*) as total from ingest_apps where ${matches}`),
  ]);
  return {
    apps: (await withVersions(db, rows)).flatMap((stored) => toListed(problemOf, stored)),
    total: counted?.total ?? 0,
    hasTemplates: apps.templates.descriptions.size > 0,
  };
}

/** A secret's default may be a real one, such as the developer's own token, and so may that of an object around it. */
function withoutSecretValues(schema: unknown, isInSecret = false): unknown {
  if (Array.isArray(schema)) return schema.map((inner) => withoutSecretValues(inner, isInSecret));
  if (!isJsonObject(schema)) return schema;
  const isSecret = isInSecret || schema.secret === true;
  const cleaned = (object: JsonObject): JsonObject =>
    Object.fromEntries(
      Object.entries(object).map(([name, inner]) => [name, withoutSecretValues(inner, isSecret)]),
    );
  const { default: _default, examples: _examples, ...rest } = schema;
  if (!isSecret && !JSON.stringify(schema).includes('"secret":true')) return schema;
  return {
    ...cleaned(rest),
    ...(isJsonObject(schema.properties) && { properties: cleaned(schema.properties) }),
  };
}
