// The services and settings that a test runs with.
import { REQUIRED_SERVICES } from '@recado/contracts';
import { createLog, Stack } from '@recado/platform';
import type { Config } from '@recado/sdk';
import { appsIn } from '../compose/apps.ts';
import type { Plan } from '../compose/setup.ts';
import { readSettings, type Settings } from '../config/settings.ts';

export interface Options {
  channels?: Plan['channels'];
  timing?: Settings['RECADO_TEST_TIMING'];
  /** Unless `LOG_LEVEL` is set. */
  logLevel?: Settings['LOG_LEVEL'];
}

export function planFor(
  config: Config,
  isKeyless: boolean,
  { channels, timing, logLevel = 'error' }: Options = {},
): Plan {
  const { RECADO_CONFIG, LOG_LEVEL } = process.env;
  const read = readSettings(isKeyless ? { RECADO_CONFIG, LOG_LEVEL } : process.env);
  const settings = {
    ...read,
    HOST: '127.0.0.1',
    RECADO_API_KEYS: [],
    RECADO_MESSAGES_PER_MINUTE: undefined,
    RECADO_TEST_TIMING: timing ?? read.RECADO_TEST_TIMING,
  };
  const log = createLog(settings.LOG_LEVEL ?? logLevel);
  return {
    names: REQUIRED_SERVICES,
    withDashboard: false,
    config,
    apps: appsIn(config, settings),
    settings,
    log,
    stack: new Stack(),
    channels,
    keysOptional: isKeyless,
    announce: (warning) => log[warning.includes('knowledgeFiles') ? 'error' : 'info'](warning),
  };
}
