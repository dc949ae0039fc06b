import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { SERVICES } from '@recado/contracts';
import { createLog } from '@recado/platform';
import { Client } from '@recado/sdk/client';
import { embeddedServers } from '../compose/embedded.ts';
import { lockFolder } from '../compose/folder-lock.ts';
import { processLifetime } from '../compose/process.ts';
import { startRecado } from '../compose/start.ts';
import { keysByApp } from '../config/keys.ts';
import { loadConfig } from '../config/load.ts';
import { readSettings } from '../config/settings.ts';
import { converse } from '../terminal/conversation.ts';

export async function dev(): Promise<void> {
  const settings = readSettings(process.env);
  const config = await loadConfig(settings.RECADO_CONFIG);
  const onTerminal = process.stdin.isTTY && process.stdout.isTTY;
  const log = createLog(settings.LOG_LEVEL ?? (onTerminal ? 'warn' : 'info'));
  const { stack, shutDown } = processLifetime(log);
  const folder = resolve(settings.RECADO_DATA_DIR);
  stack.defer(await lockFolder(folder));

  const notes: string[] = [];
  const { api: url, dashboard } = await startRecado({
    names: SERVICES,
    withDashboard: true,
    config,
    settings,
    log,
    stack,
    keysOptional: true,
    announce: (note) => notes.unshift(note),
    openServers() {
      if (!existsSync(join(folder, 'postgres')))
        console.log(`This is the first start. Creating a database in ${settings.RECADO_DATA_DIR}…`);
      return embeddedServers(folder, log, stack);
    },
  });
  console.log(
    [
      ...notes,
      `The dashboard is at ${dashboard}`,
      `Recado is ready at ${url}, with its data in ${settings.RECADO_DATA_DIR}`,
    ].join('\n'),
  );

  const [app] = Object.keys(config.apps);
  if (!onTerminal || !url || !app) return;
  const key = settings.RECADO_API_KEYS[0] ?? keysByApp(config).get(app)?.[0];
  await converse(new Client({ url, key }), { app, user: 'you' });
  await shutDown();
}
