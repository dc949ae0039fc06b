import { REQUIRED_SERVICES, SERVICES, type ServiceName } from '@recado/contracts';
import { StartupError } from '@recado/platform';
import { required, type Settings } from '../config/settings.ts';
import { upperCase } from './servers.ts';

export interface DatabaseAddress {
  setting: string;
  url: string;
  /** The services that keep their tables in this database. */
  services: ServiceName[];
}

export interface Addresses {
  databases: DatabaseAddress[];
  /** NATS and Redis, or else Postgres for both the queues and the bus. */
  brokers: { nats: string; redis: string } | { postgres: string };
}

const ownSetting = (service: ServiceName): `${Uppercase<ServiceName>}_DATABASE_URL` =>
  `${upperCase(service)}_DATABASE_URL`;

export function addressesFor(names: readonly ServiceName[], settings: Settings): Addresses {
  const databases = findDatabases(names, settings);
  const isWhole = REQUIRED_SERVICES.every((name) => names.includes(name));
  if (isWhole && !settings.NATS_URL && !settings.REDIS_URL)
    return { databases, brokers: { postgres: sharedDatabase(settings) } };

  const unset = settings.DATABASE_URL ? [] : names.map(ownSetting);
  const { NATS_URL: nats, REDIS_URL: redis } = required(settings, ['NATS_URL', 'REDIS_URL', ...unset]);
  return { databases, brokers: { nats, redis } };
}

/**
 * What "all" stands for. An optional service needs a database of its own, or a DATABASE_URL that Recado uses anyway:
 * otherwise that variable may be a tool's.
 */
export function allServices(settings: Settings): ServiceName[] {
  const hasOwn = (name: ServiceName): boolean => settings[ownSetting(name)] !== undefined;
  const usesShared = !(settings.NATS_URL || settings.REDIS_URL) || !REQUIRED_SERVICES.every(hasOwn);
  const canShare = usesShared && settings.DATABASE_URL !== undefined;
  return SERVICES.filter((name) => REQUIRED_SERVICES.includes(name) || hasOwn(name) || canShare);
}

export const leftOutWarning = (name: ServiceName): string =>
  `The ${name} service is left out, since it has no database. Set ${ownSetting(name)} to run it.`;

/** Lists each database once, with the services that use it. A service with no database setting is left out. */
export function findDatabases(names: readonly ServiceName[], settings: Settings): DatabaseAddress[] {
  const byUrl = new Map<string, DatabaseAddress>();
  for (const name of names) {
    const own = settings[ownSetting(name)];
    const url = own ?? (settings.DATABASE_URL && sharedDatabase(settings));
    if (!url) continue;
    const address = byUrl.get(url) ?? { setting: own ? ownSetting(name) : 'DATABASE_URL', url, services: [] };
    byUrl.set(url, { ...address, services: [...address.services, name] });
  }
  return [...byUrl.values()];
}

export const isPostgres = (url: string): boolean => /^postgres(ql)?:\/\//.test(url);

/** DATABASE_URL is validated only when Recado needs it, since a tool may use the same variable for its own database. */
function sharedDatabase(settings: Settings): string {
  const url = required(settings, ['DATABASE_URL']).DATABASE_URL;
  if (isPostgres(url)) return url;
  throw new StartupError('DATABASE_URL must start with postgres:// or postgresql://.');
}
