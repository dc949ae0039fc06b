import type { ServiceName } from '@recado/contracts';
import type { OpenChannels } from '@recado/ingest';
import { MissingKey } from '@recado/models';
import type {
  AppSource,
  Apps,
  Checks,
  Database,
  Log,
  RunningService,
  ServiceDefinition,
  Stack,
} from '@recado/platform';
import type { Config } from '@recado/sdk';
import type { FastifyInstance } from 'fastify';
import type { Settings } from '../config/settings.ts';

/** What a service's definition is made from. */
export interface Setup {
  config: Config;
  apps: Apps;
  settings: Settings;
  /** Whether a model whose key is missing is replaced, as in development, or stops the start. */
  keysOptional: boolean;
  /** Takes the place of the config's channels. */
  channels?: OpenChannels;
  /** Tells the operator something at start-up. */
  announce(text: string): void;
  log: Log;
  /** For whatever must be stopped when this config is no longer used. */
  stack: Stack;
}

/** What one process runs. */
export interface Plan extends Setup {
  names: readonly ServiceName[];
  withDashboard: boolean;
}

/** A service whose settings have been checked, and that has not yet touched a server. */
export interface Prepared<Service extends ServiceName> {
  definition: ServiceDefinition<Service>;
  /** For the service that stores apps. */
  appsIn?(db: Database): AppSource;
  /** The server is not listening yet. */
  createApi?(service: RunningService, checks: Checks, stack: Stack): Promise<FastifyInstance>;
}

export function orWithoutKey<Model>(
  { keysOptional }: Pick<Setup, 'keysOptional'>,
  choice: Promise<Model>,
  replacement: Model,
): Promise<Model> {
  return choice.catch((error: unknown) => {
    if (keysOptional && error instanceof MissingKey) return replacement;
    throw error;
  });
}
