import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createLog } from '@recado/platform';
import { Client } from '@recado/sdk/client';
import { openHealthDoor } from '../compose/doors.ts';
import { embeddedServers } from '../compose/embedded.ts';
import { lockFolder } from '../compose/folder-lock.ts';
import { processLifetime } from '../compose/process.ts';
import { prepareProcess } from '../compose/start.ts';
import { keysByApp } from '../config/keys.ts';
import { prepareEdition, Stage } from '../dev/editions.ts';
import { followChanges } from '../dev/follow.ts';
import { Sources } from '../dev/sources.ts';
import { converse } from '../terminal/conversation.ts';

export async function dev(): Promise<void> {
  const sources = new Sources();
  const { config, settings } = await sources.read();
  const onTerminal = process.stdin.isTTY && process.stdout.isTTY;
  const log = createLog(settings.LOG_LEVEL ?? (onTerminal ? 'warn' : 'info'));
  const { stack, shutDown } = processLifetime(log);
  const folder = resolve(settings.RECADO_DATA_DIR);
  stack.defer(await lockFolder(folder));

  const first = await prepareEdition({ config, settings }, log);
  await prepareProcess({ ...first.plan, stack });
  if (!existsSync(join(folder, 'postgres')))
    console.log(`This is the first start. Creating a database in ${settings.RECADO_DATA_DIR}…`);
  const stage = new Stage(await embeddedServers(folder, log, stack), first, log);
  stack.defer(() => stage.close());
  const { api: url, dashboard, checks } = await stage.open();
  await openHealthDoor({ ...first.plan, stack }, checks);
  stack.defer(followChanges(sources, stage, log));
  console.log(
    [
      ...first.notes,
      `The dashboard is at ${dashboard}`,
      `Recado is ready at ${url}, with its data in ${settings.RECADO_DATA_DIR}`,
    ].join('\n'),
  );

  const [app] = Object.keys(config.apps);
  if (!onTerminal || !app) return;
  const key = settings.RECADO_API_KEYS[0] ?? keysByApp(config).get(app)?.[0];
  await converse(new Client({ url, key }), { app, user: 'you' });
  await shutDown();
}
