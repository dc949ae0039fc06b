import { relative } from 'node:path';
import { every, type Log, type Stop } from '@recado/platform';
import { shortList } from '@recado/readers/fields';
import { messageOf } from '@recado/text';
import type { Settings } from '../config/settings.ts';
import { oneLine } from '../terminal/text.ts';
import { type DevServer, prepareInstance } from './instances.ts';
import type { Sources } from './sources.ts';

const POLL_MS = 400;

/** Settings that a reload cannot change. */
const FIXED = [
  'HOST',
  'PORT',
  'DASHBOARD_PORT',
  'DASHBOARD_PATH',
  'OPS_PORT',
  'RECADO_DATA_DIR',
  'LOG_LEVEL',
  'OTEL_EXPORTER_OTLP_ENDPOINT',
  'OTEL_EXPORTER_OTLP_TRACES_ENDPOINT',
] satisfies (keyof Settings)[];

/** Reloads the services whenever the config, its modules, .env or a knowledge file changes. */
export function watchChanges(sources: Sources, devServer: DevServer, log: Log): Stop {
  async function reload(): Promise<string[]> {
    const { plan, warnings } = devServer.instance;
    const { config, settings } = await sources.read();
    const ignored = FIXED.filter((name) => settings[name] !== plan.settings[name]);
    const kept = Object.fromEntries(ignored.map((name) => [name, plan.settings[name]]));
    const next = await prepareInstance({ config, settings: { ...settings, ...kept } }, log);
    await devServer.replace(next);
    return [
      ...next.warnings.filter((warning) => !warnings.includes(warning)),
      ...ignored.map((name) => `${name} changes only when "recado dev" is started again.`),
    ];
  }

  return every(POLL_MS, async () => {
    const changed = sources.changed().map((file) => relative('.', file) || '.');
    if (changed.length === 0) return;
    await reload().then(
      (warnings) => console.log([...warnings, `Reloaded after a change to ${shortList(changed)}`].join('\n')),
      (error: unknown) =>
        console.error(`Not reloaded, so the last good config still runs. ${oneLine(messageOf(error))}`),
    );
  });
}
