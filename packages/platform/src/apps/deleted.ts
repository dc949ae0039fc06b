import { Refusal } from '@recado/contracts';
import type { Apps } from './registry.ts';

/** Any other name takes data, even one that no app has. What a deleted app's clients still send must not reach a later app. */
export function requireNotDeleted(apps: Apps, app: string): void {
  if (apps.isDeleted(app)) throw new Refusal('unknown-app', `The app "${app}" was deleted.`);
}
