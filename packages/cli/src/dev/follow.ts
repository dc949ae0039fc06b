import { relative } from 'node:path';
import { every, type Log, type Stop } from '@recado/platform';
import { messageOf } from '@recado/text';
import type { Settings } from '../config/settings.ts';
import { firstOf } from '../files/fields.ts';
import { prepareEdition, type Stage } from './editions.ts';
import type { Sources } from './sources.ts';

const LOOK_MS = 400;

/** The settings of the process itself. */
const FIXED = [
  'HOST',
  'PORT',
  'DASHBOARD_PORT',
  'OPS_PORT',
  'RECADO_DATA_DIR',
  'LOG_LEVEL',
  'OTEL_EXPORTER_OTLP_ENDPOINT',
  'OTEL_EXPORTER_OTLP_TRACES_ENDPOINT',
] satisfies (keyof Settings)[];

/** Puts a new edition on the stage whenever a source changes. */
export function followChanges(sources: Sources, stage: Stage, log: Log): Stop {
  async function reload(): Promise<string[]> {
    const { plan, notes } = stage.edition;
    const { config, settings } = await sources.read();
    const ignored = FIXED.filter((name) => settings[name] !== plan.settings[name]);
    const kept = Object.fromEntries(ignored.map((name) => [name, plan.settings[name]]));
    const next = await prepareEdition({ config, settings: { ...settings, ...kept } }, log);
    await stage.replace(next);
    return [
      ...next.notes.filter((note) => !notes.includes(note)),
      ...ignored.map((name) => `${name} changes only when "recado dev" is started again.`),
    ];
  }

  return every(LOOK_MS, async () => {
    const changed = sources.changed().map((file) => relative('.', file) || '.');
    if (changed.length === 0) return;
    await reload().then(
      (notes) => console.log([...notes, `Reloaded after a change to ${firstOf(changed)}`].join('\n')),
      (error: unknown) =>
        console.error(
          `Not reloaded, so the last good config still runs. ${messageOf(error).replace(/\s*\n\s*/g, ' ')}`,
        ),
    );
  });
}
