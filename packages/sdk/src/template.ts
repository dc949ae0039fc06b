import type { z } from 'zod';
import type { AppConfig } from './config.ts';

/** Makes apps from settings, which are data and can be added and changed while Recado runs. */
// biome-ignore lint/suspicious/noExplicitAny: a config holds templates of different settings
export interface Template<Settings = any> {
  /**
   * A zod object. `.meta({ secret: true })` has a setting encrypted and never shown, and `.meta({ admin: true })` keeps
   * managers from changing it. Its `title` and `description` label it in the dashboard.
   */
  settings: z.ZodType<Settings>;
  /** Runs in every service, again and again, so it should only build the object. Keys and documents come by the API. */
  app(settings: Settings): Omit<AppConfig, 'apiKeys' | 'knowledgeFiles'>;
}

export function defineTemplate<Settings extends object>(template: Template<Settings>): Template<Settings> {
  return template;
}
