// The way in to the apps that are made from templates.
import type { AppQuery } from '@recado/contracts';
import type { QueryHandlers, ServiceContext } from '@recado/platform';
import { deleteApp } from './deletion.ts';
import { encryptAnew } from './encryption.ts';
import { syncKnowledge } from './knowledge.ts';
import { sourceIn } from './store.ts';

export type { Editor } from './candidate.ts';
export { deleteApp, deletionHandler } from './deletion.ts';
export { appEditingQueries } from './editing.ts';
export { APP_KEY_PREFIX, addKey, hashOfKey, removeKey } from './keys.ts';
export { appTables, sourceIn } from './store.ts';
export { recentTurns, tryTurn } from './try.ts';
export { publishVersion, putApp } from './versions.ts';
export { listApps, showApp } from './view.ts';

export function appQueries(context: ServiceContext): QueryHandlers<'ingest', AppQuery> {
  const { apps, db } = context;
  const source = sourceIn(db);
  return {
    'apps.list': async () => apps.names(),
    'apps.has': async ({ app }) => apps.has(app),
    'apps.delete': ({ app }) => deleteApp(context, app),
    'apps.changes': ({ after }) => source.changes(after),
    'apps.version': ({ app, version }) => source.version(app, version),
  };
}

/** Brings what is stored in line with this deploy's keys and templates. */
export async function upgradeStoredApps(context: ServiceContext): Promise<void> {
  if (!context.apps.isDynamic) return;
  await encryptAnew(context);
  await syncKnowledge(context);
}
