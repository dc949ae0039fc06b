// Keeps a process's registry in step with ingest: at once by a notice, and else at every sweep.
import type { Bus } from '../bus/bus.ts';
import { every, type Stack } from '../lifecycle.ts';
import type { AppSource, Apps } from './registry.ts';

/** A request to the API goes by a registry that is no older than this, and a change is answered only after this long. */
export const APPS_FRESH_MS = 100;
const ASK_MS = 5_000;

export const sourceOnBus = (bus: Bus): AppSource => ({
  changes: (after) => bus.ask('apps.changes', { after }, ASK_MS),
  version: (app, version) => bus.ask('apps.version', { app, version }, ASK_MS),
});

export function keepInStep(apps: Apps, bus: Bus, sweepMs: number, stack: Stack): void {
  if (!apps.isDynamic) return;
  const refresh = (): Promise<void> => apps.refresh().catch(() => {});
  stack.defer(bus.listen('apps', 'all', () => void refresh()));
  stack.defer(every(sweepMs, refresh));
}
