import type { ServiceName } from '@recado/contracts';
import type { Checks, Database, Resources } from '@recado/platform';

/** What the services run on. Only embedded.ts and real-servers.ts, which make this, know how Recado is running. */
export interface Servers extends Pick<Resources, 'transport' | 'queues' | 'alone'> {
  database(service: ServiceName): Database;
  /** The address of a service's database. Missing when the database is embedded. */
  urlOf?(service: ServiceName): string | undefined;
  /** Health checks for the servers behind the bus and the queues. */
  checks: Checks;
}

export const upperCase = (service: ServiceName): Uppercase<ServiceName> =>
  service.toUpperCase() as Uppercase<ServiceName>;
