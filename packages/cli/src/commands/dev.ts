import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createLog } from '@recado/platform';
import { openClient } from '@recado/sdk/client';
import { embeddedServers } from '../compose/embedded.ts';
import { lockFolder } from '../compose/folder-lock.ts';
import { startHealthServer } from '../compose/http.ts';
import { processLifetime } from '../compose/process.ts';
import { prepareProcess } from '../compose/start.ts';
import { keysByApp } from '../config/keys.ts';
import { DevServer, prepareInstance } from '../dev/instances.ts';
import { Sources } from '../dev/sources.ts';
import { watchChanges } from '../dev/watch.ts';
import { DEV_USER, WIDGET_PAGE } from '../dev/widget-page.ts';
import { converse } from '../terminal/conversation.ts';

export async function dev(): Promise<void> {
  const sources = new Sources();
  const { config, settings } = await sources.read();
  const onTerminal = process.stdin.isTTY && process.stdout.isTTY;
  const log = createLog(settings.LOG_LEVEL ?? (onTerminal ? 'warn' : 'info'));
  const { stack, shutDown } = processLifetime(log);
  const folder = resolve(settings.RECADO_DATA_DIR);
  stack.defer(await lockFolder(folder));

  const first = await prepareInstance({ config, settings }, log);
  await prepareProcess({ ...first.plan, stack });
  if (!existsSync(join(folder, 'postgres')))
    console.log(`This is the first start. Creating a database in ${settings.RECADO_DATA_DIR}…`);
  const devServer = new DevServer(await embeddedServers(folder, log, stack), first, log);
  stack.defer(() => devServer.close());
  const { api: url, dashboard, checks } = await devServer.open();
  await startHealthServer({ ...first.plan, stack }, checks);
  stack.defer(watchChanges(sources, devServer, log));
  console.log(
    [
      ...first.warnings,
      `The dashboard is at ${dashboard}`,
      `A page with the chat widget is at ${url}${WIDGET_PAGE}`,
      `Recado is ready at ${url}, with its data in ${settings.RECADO_DATA_DIR}`,
    ].join('\n'),
  );

  const [app] = Object.keys(config.apps);
  if (!onTerminal || !app) return;
  const key = settings.RECADO_API_KEYS[0] ?? keysByApp(config).get(app)?.[0];
  await converse(openClient({ url, key }), { app, user: DEV_USER });
  await shutDown();
}
